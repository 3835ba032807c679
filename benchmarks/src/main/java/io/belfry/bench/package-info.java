/** The command behind {@code bin/bench}: what is measured, in which order, and how it is reported. */
@NullMarked
package io.belfry.bench;

import org.jspecify.annotations.NullMarked;
