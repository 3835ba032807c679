package io.belfry.bench.systems;

import io.belfry.provider.akka.AkkaPubSubBrokerProxy;
import io.belfry.spi.DistributedPubSubProxy;

/** Belfry on its Akka provider. */
public sealed class BelfryAkka extends BelfryCluster {
    /** With keys, which authenticate and encrypt all that it sends. */
    public static final class WithKeys extends BelfryAkka {
        @Override
        boolean hasKeys() {
            return true;
        }
    }

    @Override
    DistributedPubSubProxy provider() {
        return new AkkaPubSubBrokerProxy();
    }
}
