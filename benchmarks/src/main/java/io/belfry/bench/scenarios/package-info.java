/** The shapes of a measurement. Each starts its JVMs, warms them up and takes samples. */
@NullMarked
package io.belfry.bench.scenarios;

import org.jspecify.annotations.NullMarked;
