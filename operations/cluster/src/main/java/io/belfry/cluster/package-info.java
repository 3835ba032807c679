/** A cluster of real Karaf processes on this machine, driven from outside. Start at {@link io.belfry.cluster.LocalCluster}. */
@NullMarked
package io.belfry.cluster;

import org.jspecify.annotations.NullMarked;
