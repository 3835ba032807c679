/** The figures of runs, as text and as a timeline. */
@NullMarked
package io.belfry.faults.report;

import org.jspecify.annotations.NullMarked;
