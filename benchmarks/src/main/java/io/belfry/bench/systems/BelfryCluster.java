package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Ports;
import io.belfry.bench.harness.Publisher;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Tally;
import io.belfry.bench.harness.Waiting;
import io.belfry.dispatcher.internal.runtime.ThreadPlatform;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.spi.DistributedPubSubProxy;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Two brokers that are given their names and addresses, and default settings otherwise. */
abstract class BelfryCluster implements RemoteSystem {
    abstract DistributedPubSubProxy provider();

    @Override
    public final Publisher startPublisher(Ports ports) {
        NotificationBrokerImpl broker = join("publisher", ports);
        Waiting.until(() -> broker.view().members().stream()
                .anyMatch(member -> member.isReachable() && member.subscriptions() > 0));
        return service(broker)::publish;
    }

    @Override
    public final void startSubscriber(Ports ports, Tally listener) {
        NotificationBrokerImpl broker = join("subscriber", ports);
        Waiting.until(() -> broker.view().members().stream().allMatch(member -> member.isReachable()));
        service(broker)
                .registerNotificationListener(PortStats.class, listener::hear, Selectors.all())
                .spread()
                .toCompletableFuture()
                .join();
    }

    private NotificationBrokerImpl join(String name, Ports ports) {
        String members = "publisher=" + Ports.HOST + ":" + ports.publisher() + ", subscriber=" + Ports.HOST + ":"
                + ports.subscriber();
        NotificationBrokerImpl broker = NotificationBrokerImpl.start(
                Settings.parse(Map.of("member.name", name, "members", members)),
                new ThreadPlatform(),
                ThreadLocalRandom.current().nextLong());
        broker.useProvider(provider());
        return broker;
    }

    private static NotificationProviderService service(NotificationBrokerImpl broker) {
        return broker.client("bench", PortStats.class.getClassLoader());
    }
}
