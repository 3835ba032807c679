/** Real brokers under a seeded schedule of faults, and the checker that reads what happened. */
@NullMarked
package io.belfry.testkit.internal.simulation;

import org.jspecify.annotations.NullMarked;
