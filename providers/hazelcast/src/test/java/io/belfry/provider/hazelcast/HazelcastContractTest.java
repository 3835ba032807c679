package io.belfry.provider.hazelcast;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.ProviderContract;

class HazelcastContractTest extends ProviderContract {
    @Override
    protected DistributedPubSubProxy newProvider() {
        return new HazelcastPubSubProxy();
    }
}
