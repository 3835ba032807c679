package io.belfry.model.internal;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event beside the notification that one listener takes from it. */
final class EventView<T extends Notification> implements Event<T> {
    private final BrokerEvent event;
    private final T notification;

    EventView(BrokerEvent event, T notification) {
        this.event = event;
        this.notification = notification;
    }

    BrokerEvent event() {
        return event;
    }

    @Override
    public T notification() {
        return notification;
    }

    @Override
    public String id() {
        return event.id();
    }

    @Override
    public String eventType() {
        return event.eventType();
    }

    @Override
    public String publisherId() {
        return event.publisherId();
    }

    @Override
    public Priority priority() {
        return event.priority();
    }

    @Override
    public Guarantee guarantee() {
        return event.guarantee();
    }

    @Override
    public Map<String, @Nullable Object> context() {
        return event.context();
    }

    @Override
    public Map<String, @Nullable Object> metadata() {
        return event.metadata();
    }

    @Override
    public Map<String, @Nullable Object> payload() {
        return event.payload();
    }

    @Override
    public String toString() {
        return "Event " + id() + ": " + notification;
    }
}
