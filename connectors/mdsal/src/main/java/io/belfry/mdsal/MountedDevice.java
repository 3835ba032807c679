package io.belfry.mdsal;

import static java.util.Objects.requireNonNull;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMMountPoint;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationListener;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.opendaylight.yangtools.concepts.Registration;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.model.api.EffectiveModelContext;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

/**
 * Publishes the notifications of one mount point, which lasts as long as one session. Only the controller that has the
 * session hears any. It never waits for Belfry, since the thread that calls it serves other devices' sessions too.
 */
final class MountedDevice implements DOMNotificationListener {
    private final String topologyId;
    private final String nodeId;
    private final DOMMountPoint mount;
    private final BridgeSides sides;
    private final Supplier<List<DeviceRule>> allRules;
    private final Function<DeviceRule, TypeAccount> accounts;
    private final StreamSubscription stream;
    /** Confined to the session's thread. */
    private final Map<QName, YangCodec> codecs = new HashMap<>();

    private final @Nullable EffectiveModelContext models;
    private @Nullable Registration listening;

    MountedDevice(
            String topologyId,
            String nodeId,
            DOMMountPoint mount,
            BridgeSides sides,
            Supplier<List<DeviceRule>> allRules,
            Function<DeviceRule, TypeAccount> accounts) {
        this.topologyId = topologyId;
        this.nodeId = nodeId;
        this.mount = mount;
        this.sides = sides;
        this.allRules = allRules;
        this.accounts = accounts;
        stream = new StreamSubscription(mount);
        models = mount.getService(DOMSchemaService.class)
                .map(DOMSchemaService::getGlobalContext)
                .orElse(null);
    }

    String nodeId() {
        return nodeId;
    }

    StreamSubscription stream() {
        return stream;
    }

    /** Those that name this device, by their names. */
    List<DeviceRule> rules() {
        return allRules.get().stream().filter(rule -> rule.covers(nodeId)).toList();
    }

    /** Starts listening once a rule names the device. */
    void follow() {
        if (listening == null && models != null && !rules().isEmpty()) {
            List<Absolute> types = models.getNotifications().stream()
                    .map(type -> Absolute.of(type.getQName()))
                    .toList();
            listening = mount.getService(DOMNotificationService.class)
                    .map(service -> service.registerNotificationListener(this, types))
                    .orElse(null);
        }
    }

    void close() {
        if (listening != null) {
            listening.close();
        }
    }

    @Override
    public void onNotification(DOMNotification notification) {
        EffectiveModelContext context = requireNonNull(models);
        QName name = notification.getType().lastNodeIdentifier();
        TypeName type = TypeName.of(name, context);
        rules().stream()
                .filter(rule -> rule.covers(type))
                .findFirst()
                .ifPresent(rule -> publish(
                        rule,
                        type,
                        codecs.computeIfAbsent(name, unused -> new YangCodec(type, name, context)),
                        notification));
    }

    private void publish(DeviceRule rule, TypeName type, YangCodec codec, DOMNotification notification) {
        String eventType = DeviceRule.TYPE_PREFIX + type;
        Map<String, Object> metadata = new HashMap<>();
        if (notification instanceof DOMEvent event) {
            Optional.ofNullable(event.getEventInstant())
                    .ifPresent(time -> metadata.put(EventTime.KEY, time.toString()));
        }
        accounts.apply(rule).send(eventType, () -> {
            Map<String, Object> payload = new LinkedHashMap<>();
            payload.put("node-id", nodeId);
            payload.put("topology-id", topologyId);
            payload.put("data", rule.omitted().removeFrom(codec.encode(notification.getBody())));
            return sides.broker()
                    .offer(
                            JsonNotification.of(eventType, payload),
                            MessageProperties.builder()
                                    .priority(rule.priority())
                                    .guarantee(rule.guarantee())
                                    .deadline(ChangeFeed.DEADLINE)
                                    .metadata(metadata)
                                    .build());
        });
    }
}
