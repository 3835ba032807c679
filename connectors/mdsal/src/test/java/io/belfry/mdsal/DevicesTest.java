package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.opendaylight.mdsal.common.api.LogicalDatastoreType.OPERATIONAL;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Futures;
import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Selectors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMRpcService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.opendaylight.mdsal.dom.broker.DOMNotificationRouter;
import org.opendaylight.mdsal.dom.broker.RouterDOMNotificationService;
import org.opendaylight.mdsal.dom.broker.RouterDOMPublishNotificationService;
import org.opendaylight.mdsal.dom.spi.DefaultDOMRpcResult;
import org.opendaylight.mdsal.dom.spi.FixedDOMSchemaService;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;

class DevicesTest extends WholeControllers {
    private static final String NOTIFIES = "{'capability':'urn:ietf:params:netconf:capability:notification:1.0'}";
    private static final String INTERLEAVES =
            NOTIFIES + ",{'capability':'urn:ietf:params:netconf:capability:interleave:1.0'}";

    private final List<Event<JsonNotification>> heard = new CopyOnWriteArrayList<>();
    /** Each create-subscription, as the controller, the device and the stream. */
    private final List<String> asked = new CopyOnWriteArrayList<>();

    @Test
    void onlyTheControllerWithTheSessionSubscribesAndItsSuccessorDoesSoAnew() {
        startWhole(Map.of(), Map.of("rule.r.devices", "edge-*", "rule.r.omit", "note"));
        subscribe(three, "mdsal.device.*", Selectors.all(), heard::add);
        Session first = new Session(one, "edge-1");
        Session proxy = new Session(two, "edge-1");
        Session unnamed = new Session(one, "core-1");
        connect("edge-1", one, INTERLEAVES);
        connect("core-1", one, INTERLEAVES);
        awaitAsked(1);
        unnamed.send(0);
        first.send(1);

        first.mount.close();
        proxy.mount.close();
        Session second = new Session(two, "edge-1");
        connect("edge-1", two, INTERLEAVES);
        awaitAsked(2);
        second.send(2);
        cluster.await("both", () -> heard.size() == 2);

        assertThat(asked).containsExactly("node-1 edge-1 NETCONF", "node-2 edge-1 NETCONF");
        assertThat(heard).map(Event::payload).containsExactlyInAnyOrder(payloadOf(1), payloadOf(2));
        assertThat(heard).allSatisfy(event -> {
            assertThat(event.eventType()).isEqualTo("mdsal.device.fans:stalled");
            assertThat(event.guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
            assertThat(event.metadata()).containsEntry("timestamp", Fans.TIME.toString());
        });
    }

    @Test
    void aDeviceWhoseSessionASubscriptionCouldBlockIsAskedOnlyWhenTheRuleSaysSo() {
        startWhole(Map.of(), Map.of("rule.r.devices", "*"));
        new Session(one, "edge-1");
        connect("edge-1", one, NOTIFIES);
        cluster.await(
                "the problem",
                () -> one.bridge
                        .report()
                        .problems()
                        .toString()
                        .contains("edge-1 sends no notifications: it lacks the capability interleave"));
        assertThat(asked).isEmpty();

        one.bridge.configure(Map.of("rule.r.devices", "*", "rule.r.stream", "alarms"));
        awaitAsked(1);

        assertThat(asked).containsExactly("node-1 edge-1 alarms");
        assertThat(one.bridge.report().problems()).isEmpty();
    }

    @Test
    void aDeviceThatWasMountedBeforeTheBridgeStartedIsFound() {
        startWhole(Map.of(), Map.of("rule.r.devices", "edge-1", "rule.r.types", "fans:stalled", "rule.r.omit", "note"));
        subscribe(three, "mdsal.device.fans:stalled", Selectors.all(), heard::add);
        one.bridge.use(null);
        Session session = new Session(one, "edge-1");
        connect("edge-1", one, INTERLEAVES);

        attach(one);
        awaitAsked(1);
        session.send(1);

        cluster.await("it", () -> heard.size() == 1);
        assertThat(heard.getFirst().payload()).isEqualTo(payloadOf(1));
    }

    @Test
    void anEventForADeviceGoesWhereItsSessionOrItsSingletonIsWithoutAnyRule() {
        startWhole(Map.of(), Map.of());
        Map<String, String> hearers = new HashMap<>();
        for (Controller controller : all) {
            new Session(controller, "edge-1");
            subscribe(
                    controller,
                    "job",
                    Selectors.owner("/node-id"),
                    event -> hearers.put((String) event.payload().get("node-id"), controller.node.name()));
        }

        connect("edge-1", two, NOTIFIES);
        singletons.get(three).accept("openflow:7", true);
        sendJob("edge-1");
        sendJob("openflow:7");
        assertThat(hearers).isEqualTo(Map.of("edge-1", "node-2", "openflow:7", "node-3"));

        two.node.crash();
        connect("edge-1", three, NOTIFIES);
        sendJob("edge-1");
        assertThat(hearers).containsEntry("edge-1", "node-3");
        assertThat(three.bridge.report().claims()).containsExactly("edge-1", "openflow:7");
        assertThat(asked).isEmpty();
    }

    private void sendJob(String device) {
        var receipt = one.node
                .broker()
                .publish(
                        JsonNotification.of("job", Map.of("node-id", device)),
                        MessageProperties.builder()
                                .guarantee(Guarantee.AT_LEAST_ONCE)
                                .build());
        assertThat(cluster.await(receipt).delivered()).isTrue();
    }

    private void connect(String device, Controller master, String capabilities) {
        merge(
                OPERATIONAL,
                "main",
                device,
                "'netconf-node-topology:netconf-node':{'connection-status':'connected','clustered-connection-status':{'netconf-master-node':'%s'},'available-capabilities':{'available-capability':[%s]}}"
                        .formatted(master.node.name(), capabilities));
    }

    private void awaitAsked(int times) {
        cluster.await("create-subscription", () -> asked.size() >= times);
    }

    private static Map<String, Object> payloadOf(int tray) {
        return Map.of("node-id", "edge-1", "topology-id", "main", "data", Map.of("tray", tray));
    }

    /** A mount point, as a controller has for each device, whether or not the session is its own. */
    private final class Session {
        final Registration mount;
        private final DOMNotificationRouter router = new DOMNotificationRouter(16);

        Session(Controller on, String device) {
            DOMRpcService rpcs = Reflection.newProxy(DOMRpcService.class, (proxy, method, arguments) -> {
                asked.add(on.node.name() + " " + device + " "
                        + ((ContainerNode) arguments[1])
                                .body()
                                .iterator()
                                .next()
                                .body());
                return Futures.immediateFuture(new DefaultDOMRpcResult());
            });
            mount = mounts.get(on)
                    .createMountPoint(Topology.pathOf(device))
                    .addService(DOMSchemaService.class, new FixedDOMSchemaService(Fans.MODELS))
                    .addService(DOMNotificationService.class, new RouterDOMNotificationService(router))
                    .addService(DOMRpcService.class, rpcs)
                    .register();
        }

        void send(int tray) {
            Futures.getUnchecked(
                    new RouterDOMPublishNotificationService(router).offerNotification(Fans.stalled(tray, "private")));
        }
    }
}
