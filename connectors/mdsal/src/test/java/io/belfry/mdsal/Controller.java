package io.belfry.mdsal;

import com.google.common.util.concurrent.Futures;
import io.belfry.testkit.TestCluster;
import io.belfry.testkit.TestNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationListener;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.opendaylight.mdsal.dom.broker.DOMNotificationRouter;
import org.opendaylight.mdsal.dom.broker.RouterDOMNotificationService;
import org.opendaylight.mdsal.dom.broker.RouterDOMPublishNotificationService;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/** MD-SAL's own router, a member of Belfry, and the bridge between them. */
final class Controller implements DOMSchemaService {
    final TestNode node;
    final Bridge bridge;
    final Queue<DOMNotification> heard = new ConcurrentLinkedQueue<>();

    private final TestCluster cluster;
    private final DOMNotificationRouter router;
    private final DOMNotificationService notifications;
    private final DOMNotificationPublishService publisher;
    private EffectiveModelContext models = Fans.MODELS;
    private Consumer<EffectiveModelContext> modelListener;

    Controller(TestCluster cluster, int number, int queueDepth, UnaryOperator<DOMNotificationService> wrapping) {
        this.cluster = cluster;
        node = cluster.node(number);
        router = new DOMNotificationRouter(queueDepth);
        notifications = new RouterDOMNotificationService(router);
        publisher = new RouterDOMPublishNotificationService(router);
        bridge = new Bridge(node.view(), node.broker(), this, wrapping.apply(notifications), publisher);
    }

    Registration listen() {
        return listen(Fans.NAME, heard::add);
    }

    /** Listens through the service that follows the policy. */
    Registration listenByPolicy(DOMNotificationListener listener) {
        return bridge.policyListeners().registerNotificationListener(listener, Absolute.of(Fans.NAME));
    }

    Registration listen(QName type, DOMNotificationListener listener) {
        return notifications.registerNotificationListener(listener, Absolute.of(type));
    }

    Future<?> put(DOMNotification notification) {
        try {
            return publisher.putNotification(notification);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns once every listener here has had it, and the bridge has given it to Belfry. */
    void publish(DOMNotification notification) {
        Futures.getUnchecked(put(notification));
        cluster.await("the bridge to send it", () -> waiting() == 0);
    }

    void install(EffectiveModelContext context) {
        models = context;
        modelListener.accept(context);
    }

    List<Integer> trays() {
        return heard.stream().map(Fans::trayOf).toList();
    }

    Optional<BridgeReport.Row> row(String type) {
        return bridge.report().rows().stream()
                .filter(row -> row.type().equals(type))
                .findAny();
    }

    int waiting() {
        return row(Fans.STALLED).map(BridgeReport.Row::waiting).orElse(0);
    }

    long count(BridgeCounter tally) {
        return row(Fans.STALLED).map(BridgeReport.Row::counts).orElse(Map.of()).getOrDefault(tally, 0L);
    }

    void close() {
        bridge.close();
        router.close();
    }

    @Override
    public EffectiveModelContext getGlobalContext() {
        return models;
    }

    @Override
    public Registration registerSchemaContextListener(Consumer<EffectiveModelContext> listener) {
        modelListener = listener;
        listener.accept(models);
        return () -> {};
    }
}
