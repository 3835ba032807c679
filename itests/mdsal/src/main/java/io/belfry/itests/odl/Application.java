package io.belfry.itests.odl;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import org.opendaylight.mdsal.binding.api.NotificationPublishService;
import org.opendaylight.mdsal.binding.api.NotificationService;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.yang.gen.v1.urn.opendaylight.inventory.rev130819.NodeConnectorUpdated;
import org.opendaylight.yang.gen.v1.urn.opendaylight.packet.service.rev130709.PacketReceived;
import org.opendaylight.yangtools.concepts.Registration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Publishes numbered notifications. It records the number of each received one that equals the expected one, or else both. */
@Component(service = Application.class, immediate = true)
@SuppressWarnings("deprecation")
public final class Application {
    private final NotificationService binding;
    private final NotificationPublishService bindingPublisher;
    private final DOMNotificationService dom;
    private final DOMNotificationPublishService domPublisher;
    private final List<Registration> listeners = new ArrayList<>();
    private final Queue<String> heard = new LinkedBlockingQueue<>();

    @Activate
    public Application(
            @Reference(name = "notifications") NotificationService binding,
            @Reference NotificationPublishService bindingPublisher,
            @Reference DOMNotificationService dom,
            @Reference DOMNotificationPublishService domPublisher) {
        this.binding = binding;
        this.bindingPublisher = bindingPublisher;
        this.dom = dom;
        this.domPublisher = domPublisher;
    }

    synchronized void listen(String kind) {
        listeners.add(
                switch (kind) {
                    case "packet" ->
                        binding.registerListener(PacketReceived.class, packet -> {
                            int number = OpenFlow.numberOf(packet);
                            note(number, OpenFlow.packet(number), packet);
                        });
                    case "port" ->
                        binding.registerListener(NodeConnectorUpdated.class, port -> {
                            int number = OpenFlow.numberOf(port);
                            note(number, OpenFlow.port(number), port);
                        });
                    default ->
                        dom.registerNotificationListener(
                                change -> {
                                    int number = ((DOMEvent) change)
                                            .getEventInstant()
                                            .get(NANO_OF_SECOND);
                                    note(number, parts(new ConfigChange(number)), parts(change));
                                },
                                ConfigChange.TYPE);
                });
    }

    void publish(String kind, int number) throws InterruptedException {
        switch (kind) {
            case "packet" -> bindingPublisher.putNotification(OpenFlow.packet(number));
            case "port" -> bindingPublisher.putNotification(OpenFlow.port(number));
            default -> {
                var unused = domPublisher.putNotification(new ConfigChange(number));
            }
        }
    }

    Queue<String> heard() {
        return heard;
    }

    @Deactivate
    synchronized void reset() {
        listeners.forEach(Registration::close);
        listeners.clear();
        heard.clear();
    }

    private void note(int number, Object sent, Object received) {
        heard.add(sent.equals(received) ? Integer.toString(number) : "not " + sent + " but " + received);
    }

    private static List<Object> parts(DOMNotification notification) {
        return List.of(notification.getType(), notification.getBody(), ((DOMEvent) notification).getEventInstant());
    }
}
