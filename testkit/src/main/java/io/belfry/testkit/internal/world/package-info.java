/** The clocks, threads and network that test brokers run on. */
@NullMarked
package io.belfry.testkit.internal.world;

import org.jspecify.annotations.NullMarked;
