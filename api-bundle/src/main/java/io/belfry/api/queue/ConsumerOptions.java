package io.belfry.api.queue;

import io.belfry.api.NotificationFilter;
import java.util.Map;
import java.util.Optional;

/** How a named consumer is made. Checked by the call that takes it. Immutable. */
public final class ConsumerOptions {
    private static final ConsumerOptions DEFAULTS = new ConsumerOptions(Optional.empty(), Optional.empty(), Map.of());

    private final Optional<StartPoint> start;
    private final Optional<NotificationFilter> filter;
    private final Map<String, String> attributes;

    private ConsumerOptions(
            Optional<StartPoint> start, Optional<NotificationFilter> filter, Map<String, String> attributes) {
        this.start = start;
        this.filter = filter;
        this.attributes = attributes;
    }

    /** No filter, no dead letters and no endpoint, and the topic's visibility timeout. */
    public static ConsumerOptions defaults() {
        return DEFAULTS;
    }

    /** Sets where a new consumer starts. One that exists stays where it is. */
    public ConsumerOptions withStart(StartPoint point) {
        return new ConsumerOptions(Optional.of(point), filter, attributes);
    }

    /**
     * Passes over the entries that do not match. An entry that a binding has appended is matched as its event. Of any other,
     * the payload is its body, if that is a JSON object, and the metadata are its text attributes.
     */
    public ConsumerOptions withFilter(NotificationFilter wanted) {
        return new ConsumerOptions(start, Optional.of(wanted), attributes);
    }

    /**
     * Sets attributes: {@link TopicAttributes#VISIBILITY_TIMEOUT}, {@link TopicAttributes#DEAD_LETTER_TOPIC},
     * {@link TopicAttributes#MAX_RECEIVE_COUNT}, {@link TopicAttributes#FILTER}, or {@link TopicAttributes#PUSH_ENDPOINT} with those of its pusher. An empty value
     * restores the default.
     */
    public ConsumerOptions withAttributes(Map<String, String> all) {
        return new ConsumerOptions(start, filter, Map.copyOf(all));
    }

    /** Where it starts, if that was set. */
    public Optional<StartPoint> start() {
        return start;
    }

    /** Its filter, if that was set. */
    public Optional<NotificationFilter> filter() {
        return filter;
    }

    /** The attributes that were set. */
    public Map<String, String> attributes() {
        return attributes;
    }
}
