package io.belfry.testkit;

import io.belfry.spi.DistributedPubSubProxy;

class InProcessContractTest extends ProviderContract {
    private final InProcessProviders providers = new InProcessProviders();

    @Override
    protected DistributedPubSubProxy newProvider() {
        return providers.provider(InProcessProviders.Flaw.NONE);
    }
}
