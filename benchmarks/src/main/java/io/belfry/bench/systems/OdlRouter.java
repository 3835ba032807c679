package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import java.util.List;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.broker.DOMNotificationRouter;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/** OpenDaylight's {@code DOMNotificationRouter}, through its blocking {@code putNotification}. */
public final class OdlRouter implements LocalSystem {
    /** The router's own default. */
    private static final int QUEUE_DEPTH = 65_536;

    private static final Absolute TYPE =
            Absolute.of(QName.create("urn:belfry:bench", "network-event")).intern();

    /** Carries the record as it is, which spares the router's users the building of a YANG tree. */
    private record Carrier(NetworkEvent event) implements DOMNotification {
        @Override
        public Absolute getType() {
            return TYPE;
        }

        @Override
        public ContainerNode getBody() {
            throw new UnsupportedOperationException("Neither the router nor the listener reads the body.");
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The listeners confirm delivery.
    public BenchPublisher start(List<CountingListener> listeners) {
        DOMNotificationRouter router = new DOMNotificationRouter(QUEUE_DEPTH);
        for (CountingListener listener : listeners) {
            router.notificationService()
                    .registerNotificationListener(carrier -> listener.hear(((Carrier) carrier).event()), TYPE);
        }
        DOMNotificationPublishService service = router.notificationPublishService();
        return event -> service.putNotification(new Carrier(event));
    }
}
