/** The calls into Apache Ratis and out of it. */
@NullMarked
package io.belfry.log.ratis;

import org.jspecify.annotations.NullMarked;
