package io.belfry.bench.systems;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Receipt;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.provider.akka.AkkaPubSubBrokerProxy;
import io.belfry.provider.hazelcast.HazelcastPubSubProxy;
import io.belfry.spi.DistributedPubSubProxy;

/** Belfry at least once. Every receipt is read. */
public abstract class BelfryReliable extends BelfryCluster {
    private static final MessageProperties AT_LEAST_ONCE =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    /** On the Akka provider. */
    public static final class OnAkka extends BelfryReliable {
        @Override
        DistributedPubSubProxy provider() {
            return new AkkaPubSubBrokerProxy();
        }
    }

    /** On the Hazelcast provider. */
    public static final class OnHazelcast extends BelfryReliable {
        @Override
        DistributedPubSubProxy provider() {
            return new HazelcastPubSubProxy();
        }
    }

    @Override
    final BenchPublisher publisher(NotificationProviderService service) {
        return new Confirming<Receipt>(
                CreditWindow.SIZE, event -> service.publish(event, AT_LEAST_ONCE), Receipt::delivered);
    }
}
