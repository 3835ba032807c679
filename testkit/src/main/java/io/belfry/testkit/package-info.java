/** Real brokers in one JVM, for the tests of applications and providers. Start at {@link io.belfry.testkit.TestCluster}. */
@NullMarked
package io.belfry.testkit;

import org.jspecify.annotations.NullMarked;
