package io.belfry.provider.akka;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.ProviderContract;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class AkkaContractTest extends ProviderContract {
    @Override
    protected DistributedPubSubProxy newProvider() {
        return new AkkaPubSubBrokerProxy();
    }
}
