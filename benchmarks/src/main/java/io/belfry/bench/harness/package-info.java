/** The JVMs of a run, the event, and the listener that checks and counts it. Knows no particular system. */
@NullMarked
package io.belfry.bench.harness;

import org.jspecify.annotations.NullMarked;
