package io.belfry.bench.systems;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import io.belfry.api.admin.MemberView;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.JvmMain;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.PrioritySystem;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.keys.TestKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Two brokers with default settings, whose listeners have the policy {@code all}. */
abstract class BelfryCluster implements RemoteSystem, PrioritySystem {
    private static final MessageProperties URGENT =
            MessageProperties.builder().priority(Priority.HIGH).build();

    /** An event on its way back. Under its own type, the echo would hear itself. */
    public record Answer(NetworkEvent event) implements Notification {}

    abstract DistributedPubSubProxy provider();

    boolean hasKeys() {
        return false;
    }

    BenchPublisher publisher(NotificationProviderService service) {
        return service::publish;
    }

    @Override
    public final BenchPublisher startPublisher(BenchPorts ports) {
        return publisher(joinAsPublisher(ports));
    }

    @Override
    public final void startSubscriber(BenchPorts ports, CountingListener listener) {
        spread(joinAsSubscriber(ports)
                .registerNotificationListener(NetworkEvent.class, listener::hear, Selectors.all()));
    }

    @Override
    public final BenchPublisher startCaller(BenchPorts ports, CountingListener answers) {
        return joinAsCaller(ports, answers)::publish;
    }

    @Override
    public final void startEcho(BenchPorts ports) {
        NotificationProviderService service = joinAsSubscriber(ports);
        spread(service.registerNotificationListener(
                NetworkEvent.class, event -> service.publish(new Answer(event)), Selectors.all()));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The answers confirm delivery.
    public final Lanes startLanes(BenchPorts ports, CountingListener answers) {
        NotificationProviderService service = joinAsCaller(ports, answers);
        return new Lanes(event -> service.publish(event, URGENT), service::publish);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The caller misses a lost answer.
    public final void startUrgentEcho(BenchPorts ports, CountingListener normal) {
        NotificationProviderService service = joinAsSubscriber(ports);
        spread(service.subscribe(NetworkEvent.class).selector(Selectors.all()).toEvents(event -> {
            if (event.priority() == Priority.HIGH) {
                service.publish(new Answer(event.notification()), URGENT);
            } else {
                normal.hear(event.notification());
            }
        }));
    }

    private NotificationProviderService joinAsCaller(BenchPorts ports, CountingListener answers) {
        NotificationProviderService service = joinAsPublisher(ports);
        spread(service.registerNotificationListener(
                Answer.class, answer -> answers.hear(answer.event()), Selectors.all()));
        return service;
    }

    private NotificationProviderService joinAsPublisher(BenchPorts ports) {
        NotificationBrokerImpl broker = join("publisher", ports);
        Waiting.until(() -> broker.view().members().stream()
                .anyMatch(member -> member.isReachable() && member.subscriptions() > 0));
        return Brokers.service(broker);
    }

    private NotificationProviderService joinAsSubscriber(BenchPorts ports) {
        NotificationBrokerImpl broker = join("subscriber", ports);
        Waiting.until(() -> broker.view().members().stream().allMatch(MemberView::isReachable));
        return Brokers.service(broker);
    }

    private NotificationBrokerImpl join(String name, BenchPorts ports) {
        return Brokers.member(
                name,
                "publisher=" + BenchPorts.HOST + ":" + ports.publisher() + ", subscriber=" + BenchPorts.HOST + ":"
                        + ports.subscriber(),
                hasKeys() ? Optional.of(keysOf(name)) : Optional.empty(),
                provider());
    }

    /** The publisher makes the keys, and shows them to the subscriber all at once. */
    private static Path keysOf(String member) {
        Path made = JvmMain.sharedFolder().resolve("keys");
        if (member.equals("publisher")) {
            try {
                Files.move(
                        TestKeys.create(made.resolveSibling("new-keys"), "publisher", "subscriber")
                                .folder(),
                        made);
            } catch (IOException | InterruptedException e) {
                throw new RunFailure("The keys were not made: " + e, e);
            }
        }
        Waiting.until(() -> Files.exists(made));
        return new TestKeys(made).of(member);
    }

    private static void spread(ListenerRegistration registration) {
        Brokers.await(registration.spread());
    }
}
