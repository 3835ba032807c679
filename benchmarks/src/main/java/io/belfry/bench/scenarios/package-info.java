/** The shapes of a measurement. Each starts its JVMs, warms them up and returns one figure. */
@NullMarked
package io.belfry.bench.scenarios;

import org.jspecify.annotations.NullMarked;
