package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a FIFO keeps. It is checked when it is pushed, by SQS's rules, so that every client can read it. Immutable. */
public final class Message {
    private final String body;
    private final Map<String, MessageAttribute> attributes;

    private final @Nullable String key;
    private final @Nullable String deduplicationId;
    private final @Nullable Duration delay;

    private Message(
            String body,
            Map<String, MessageAttribute> attributes,
            @Nullable String key,
            @Nullable String deduplicationId,
            @Nullable Duration delay) {
        this.delay = delay;
        this.body = requireNonNull(body, "body");
        this.attributes = attributes;
        this.key = key;
        this.deduplicationId = deduplicationId;
    }

    /**
     * Makes one without attributes.
     *
     * @param body at least one character, of those that XML allows: no control character but tab, line feed and
     *     carriage return
     */
    public static Message of(String body) {
        return new Message(body, Map.of(), null, null, null);
    }

    /**
     * Makes one with up to ten attributes.
     *
     * @param attributes by names of 1 to 256 letters, digits, {@code -}, {@code _} and {@code .}
     */
    public static Message of(String body, Map<String, MessageAttribute> attributes) {
        return new Message(body, Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(attributes))), null, null, null);
    }

    /** Its text. */
    public String body() {
        return body;
    }

    /** Its attributes, in the order of their names. */
    public Map<String, MessageAttribute> attributes() {
        return attributes;
    }

    /**
     * The same with a key, SQS's {@code MessageGroupId}. Each consumer leases one key's entries in order, to one reader at a time.
     *
     * @param newKey 1 to 128 characters
     */
    public Message withKey(String newKey) {
        return new Message(body, attributes, requireNonNull(newKey, "key"), deduplicationId, delay);
    }

    /**
     * The same with a deduplication id. For five minutes after it is pushed, another push with that id to the topic appends
     * nothing, and gives the first one's id.
     *
     * @param id 1 to 128 characters
     */
    public Message withDeduplicationId(String id) {
        return new Message(body, attributes, key, requireNonNull(id, "id"), delay);
    }

    /**
     * The same, hidden for so long after its push, whatever a consumer's {@link TopicAttributes#DELAY} is. Later messages
     * overtake it, so one with a key can have no delay of its own, and neither can one for a topic that is pushed.
     *
     * @param time at most 15 minutes
     */
    public Message withDelay(Duration time) {
        return new Message(body, attributes, key, deduplicationId, requireNonNull(time, "time"));
    }

    /** Its own delay, if it has one. */
    public Optional<Duration> delay() {
        return Optional.ofNullable(delay);
    }

    /** Its key, if it has one. */
    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /** Its deduplication id, if it has one. */
    public Optional<String> deduplicationId() {
        return Optional.ofNullable(deduplicationId);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Message that
                && body.equals(that.body)
                && attributes.equals(that.attributes)
                && Objects.equals(key, that.key)
                && Objects.equals(deduplicationId, that.deduplicationId)
                && Objects.equals(delay, that.delay);
    }

    @Override
    public int hashCode() {
        return Objects.hash(body, attributes, key, deduplicationId, delay);
    }

    @Override
    public String toString() {
        return attributes.isEmpty() ? body : body + " " + attributes;
    }
}
