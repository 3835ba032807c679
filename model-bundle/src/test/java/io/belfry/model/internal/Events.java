package io.belfry.model.internal;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import java.util.Map;

/** Short ways to make events and move them to another member. */
final class Events {
    private Events() {}

    static BrokerEvent local(Notification notification) {
        return local(notification, MessageProperties.defaults());
    }

    static BrokerEvent local(Notification notification, MessageProperties properties) {
        return BrokerEvent.of(notification, properties, "node-1", 1, 2, 1_900_000_000_000L);
    }

    static BrokerEvent sent(BrokerEvent event) {
        return BrokerEvent.received(
                event.encode(EventLimits.MAX), event.priority(), event.guarantee(), event.sizeEstimate());
    }

    static BrokerEvent remote(Notification notification) {
        return sent(local(notification));
    }

    static BrokerEvent received(byte[] bytes) {
        return BrokerEvent.received(bytes, Priority.NORMAL, Guarantee.AT_MOST_ONCE, bytes.length);
    }

    static <T extends Notification> T read(Class<T> type, BrokerEvent event) {
        return EventReader.of(type, Events.class.getClassLoader()).read(event);
    }

    /** A schemaless notification; single quotes stand for double ones. */
    static JsonNotification json(String type, String payload) {
        return JsonNotification.of(type, object(Json.parse(payload.replace('\'', '"'))));
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> object(Object json) {
        return (Map<String, Object>) json;
    }

    /** An object that is this many levels deep. */
    static Map<String, Object> nested(int depth) {
        return depth == 1 ? Map.of() : Map.of("a", nested(depth - 1));
    }
}
