package io.belfry.bench.systems;

import io.belfry.provider.akka.AkkaPubSubBrokerProxy;
import io.belfry.spi.DistributedPubSubProxy;

/** Belfry on its Akka provider. */
public final class BelfryAkka extends BelfryCluster {
    @Override
    DistributedPubSubProxy provider() {
        return new AkkaPubSubBrokerProxy();
    }
}
