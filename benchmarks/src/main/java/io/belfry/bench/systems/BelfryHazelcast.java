package io.belfry.bench.systems;

import io.belfry.provider.hazelcast.HazelcastPubSubProxy;
import io.belfry.spi.DistributedPubSubProxy;

/** Belfry on its Hazelcast provider. */
public sealed class BelfryHazelcast extends BelfryCluster {
    /** With keys, which authenticate and encrypt all that it sends. */
    public static final class WithKeys extends BelfryHazelcast {
        @Override
        boolean hasKeys() {
            return true;
        }
    }

    @Override
    DistributedPubSubProxy provider() {
        return new HazelcastPubSubProxy();
    }
}
