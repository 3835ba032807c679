package io.belfry.provider.amqp;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.ProviderContract;

class AmqpContractTest extends ProviderContract {
    /** Started before the contract counts threads, since the embedded broker's outlive each test. */
    private final TestBroker broker = TestBroker.shared();

    @Override
    protected DistributedPubSubProxy newProvider() {
        return broker.newProvider();
    }
}
