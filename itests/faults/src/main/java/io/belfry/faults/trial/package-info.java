/** One run: faults on a schedule, and an audit of the history after each. */
@NullMarked
package io.belfry.faults.trial;

import org.jspecify.annotations.NullMarked;
