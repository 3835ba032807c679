package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a FIFO keeps. It is checked when it is pushed, by SQS's rules, so that every client can read it. Immutable. */
public final class Message {
    private final String body;
    private final Map<String, MessageAttribute> attributes;

    private Message(String body, Map<String, MessageAttribute> attributes) {
        this.body = requireNonNull(body, "body");
        this.attributes = attributes;
    }

    /**
     * Makes one without attributes.
     *
     * @param body at least one character, of those that XML allows: no control character but tab, line feed and
     *     carriage return
     */
    public static Message of(String body) {
        return new Message(body, Map.of());
    }

    /**
     * Makes one with up to ten attributes.
     *
     * @param attributes by names of 1 to 256 letters, digits, {@code -}, {@code _} and {@code .}
     */
    public static Message of(String body, Map<String, MessageAttribute> attributes) {
        return new Message(body, Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(attributes))));
    }

    /** Its text. */
    public String body() {
        return body;
    }

    /** Its attributes, in the order of their names. */
    public Map<String, MessageAttribute> attributes() {
        return attributes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Message that && body.equals(that.body) && attributes.equals(that.attributes);
    }

    @Override
    public int hashCode() {
        return 31 * body.hashCode() + attributes.hashCode();
    }

    @Override
    public String toString() {
        return attributes.isEmpty() ? body : body + " " + attributes;
    }
}
