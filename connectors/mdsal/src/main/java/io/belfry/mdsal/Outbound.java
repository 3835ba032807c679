package io.belfry.mdsal;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Selectors;
import java.util.HashMap;
import java.util.Map;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotification;
import org.opendaylight.mdsal.dom.api.DOMNotificationListener;
import org.opendaylight.yangtools.concepts.Registration;

/**
 * Publishes one revision of a type in Belfry. It waits for its sender on MD-SAL's listener thread, so that a full queue
 * in Belfry fills MD-SAL's, which holds up the application.
 */
final class Outbound implements DOMNotificationListener {
    private final TypeName type;
    private final BridgeSides sides;
    private final TypeAccount typeAccount;
    private final TypeSender sender;
    private final Registration registration;
    private volatile BridgeRule rule;
    private volatile YangCodec codec;
    private volatile boolean bypassed;

    Outbound(
            TypeName type,
            BridgeSides sides,
            TypeAccount typeAccount,
            TypeSender sender,
            BridgeRule rule,
            YangCodec codec) {
        this.type = type;
        this.sides = sides;
        this.typeAccount = typeAccount;
        this.sender = sender;
        this.rule = rule;
        this.codec = codec;
        registration = sides.notifications().registerNotificationListener(this, codec.path());
    }

    /** Keeps the registration, since MD-SAL discards what a closed one has queued. */
    void follow(BridgeRule rule, YangCodec codec) {
        this.rule = rule;
        this.codec = codec;
    }

    void close() {
        registration.close();
    }

    @Override
    public void onNotification(DOMNotification notification) {
        if (notification instanceof Republished passing) {
            sender.relax(passing);
            return;
        }
        var origin = new MdsalOrigin(
                sides.member(),
                isHeardDirectly(),
                sides.policyListeners().count(codec.path()) > 0 && withholds(),
                codec.revision());
        bypassed = origin.heard();
        if (!sender.add(() -> send(notification, origin))) {
            typeAccount.count(
                    new BridgeFailure(BridgeCounter.UNSENT, "The bridge stopped before a " + type + " could go out"));
        }
    }

    /** Whether this member has a listener that MD-SAL calls directly, whatever the policy. */
    boolean isHeardDirectly() {
        int gated = sides.policyListeners().count(codec.path());
        return sides.audience()
                .map(audience -> audience.listeners(codec.path()) > 1 + gated)
                .orElse(rule.comesIn() && gated == 0);
    }

    /** Whether the listeners that follow the policy wait for Belfry's choice. Work that is shared out stays where it is heard anyway. */
    boolean withholds() {
        return rule.comesIn() && rule.shares() && (rule.gathers() || !isHeardDirectly());
    }

    /** Whether a listener here has heard a notification that the policy had yet to give to a member. */
    boolean isBypassed() {
        return bypassed
                && rule.comesIn()
                && rule.shares()
                && !rule.policy().equals(Selectors.one())
                && isHeardDirectly();
    }

    private void send(DOMNotification notification, MdsalOrigin origin) {
        typeAccount.send(
                type.toString(),
                () -> sides.broker()
                        .publish(
                                JsonNotification.of(type.toString(), codec.encode(notification.getBody())),
                                properties(notification, origin)));
    }

    private MessageProperties properties(DOMNotification notification, MdsalOrigin origin) {
        Map<String, Object> metadata = new HashMap<>();
        metadata.put(MdsalOrigin.KEY, origin.toJson());
        if (notification instanceof DOMEvent event && event.getEventInstant() != null) {
            metadata.put(EventTime.KEY, event.getEventInstant().toString());
        }
        return MessageProperties.builder()
                .priority(rule.priority())
                .guarantee(rule.guarantee())
                .metadata(metadata)
                .build();
    }
}
