package io.belfry.bench.systems;

import io.belfry.provider.hazelcast.HazelcastPubSubProxy;
import io.belfry.spi.DistributedPubSubProxy;

/** Belfry on its Hazelcast provider. */
public final class BelfryHazelcast extends BelfryCluster {
    @Override
    DistributedPubSubProxy provider() {
        return new HazelcastPubSubProxy();
    }
}
