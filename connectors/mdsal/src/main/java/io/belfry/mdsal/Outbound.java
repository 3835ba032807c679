package io.belfry.mdsal;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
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
        boolean heard = sides.audience()
                .map(audience -> audience.listeners(codec.path()) > 1)
                .orElse(rule.comesIn());
        if (!sender.add(() -> send(notification, heard))) {
            typeAccount.count(
                    new BridgeFailure(BridgeCounter.UNSENT, "The bridge stopped before a " + type + " could go out"));
        }
    }

    private void send(DOMNotification notification, boolean heard) {
        try {
            var event = JsonNotification.of(type.toString(), codec.encode(notification.getBody()));
            var unused = sides.broker()
                    .publish(event, properties(notification, heard))
                    .whenComplete(this::settle);
        } catch (BridgeFailure e) {
            typeAccount.count(e);
        } catch (RuntimeException e) {
            typeAccount.count(
                    new BridgeFailure(BridgeCounter.UNSENT, type + " could not be published: " + withoutContent(e)));
        }
    }

    private MessageProperties properties(DOMNotification notification, boolean heard) {
        Map<String, Object> metadata = new HashMap<>();
        metadata.put(MdsalOrigin.KEY, new MdsalOrigin(sides.member(), heard, codec.revision()).toJson());
        if (notification instanceof DOMEvent event && event.getEventInstant() != null) {
            metadata.put(EventTime.KEY, event.getEventInstant().toString());
        }
        return MessageProperties.builder()
                .priority(rule.priority())
                .guarantee(rule.guarantee())
                .metadata(metadata)
                .build();
    }

    private void settle(@Nullable Receipt receipt, @Nullable Throwable failure) {
        if (receipt == null) {
            typeAccount.count(new BridgeFailure(
                    BridgeCounter.UNSENT, "The receipt of a " + type + " failed: " + withoutContent(failure)));
        } else {
            typeAccount.count(BridgeCounter.DROPPED, (long) receipt.dropped() + receipt.unreachable());
            typeAccount.count(BridgeCounter.SENT, 1);
        }
    }

    /** A receipt's message repeats what listeners threw, which may quote the payload. */
    private static String withoutContent(@Nullable Throwable failure) {
        return switch (failure) {
            case null -> "no cause is known";
            case CompletionException wrapper -> withoutContent(wrapper.getCause());
            case PublishException receipt ->
                switch (receipt.reason()) {
                    case REFUSED -> "the broker had no room for it, or has stopped";
                    case UNENCODABLE -> "it is too large or too deep";
                    case FAILED -> String.join(", ", receipt.unconfirmed()) + " could not take it";
                    case UNKNOWN -> String.join(", ", receipt.unconfirmed()) + " did not confirm it in time";
                    case ABSENT -> "a group that wants it is out of reach, or this node cannot know who listens";
                };
            default -> failure.getClass().getName();
        };
    }
}
