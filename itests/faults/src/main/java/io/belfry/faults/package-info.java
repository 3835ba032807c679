/** The command line of {@code bin/faults}, which runs each trial in a process of its own. */
@NullMarked
package io.belfry.faults;

import org.jspecify.annotations.NullMarked;
