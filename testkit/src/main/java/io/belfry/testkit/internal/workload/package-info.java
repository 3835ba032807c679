/** The application that publishes and listens, in the simulation and on real nodes. */
@NullMarked
package io.belfry.testkit.internal.workload;

import org.jspecify.annotations.NullMarked;
