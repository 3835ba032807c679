package io.belfry.api;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says which events a subscription wants, as regular expressions on their fields. It runs on the publishing member,
 * so an unwanted event is never encoded or sent. Immutable.
 *
 * <p>All constraints must hold. A pattern is anchored at the start only, and is written in RE2's syntax. A plain key
 * names a top-level member and matches strings only. A key that starts with {@code /} is a JSON Pointer, and also
 * matches numbers and booleans by their JSON text. Patterns are checked when the subscription is registered.
 */
public final class NotificationFilter {
    private static final NotificationFilter ANY = builder().build();

    private final Optional<String> eventType;
    private final Optional<String> publisherId;
    private final Map<String, String> context;
    private final Map<String, String> metadata;
    private final Map<String, String> payload;

    private NotificationFilter(Builder builder) {
        eventType = builder.eventType;
        publisherId = builder.publisherId;
        context = Collections.unmodifiableMap(new LinkedHashMap<>(builder.context));
        metadata = Collections.unmodifiableMap(new LinkedHashMap<>(builder.metadata));
        payload = Collections.unmodifiableMap(new LinkedHashMap<>(builder.payload));
    }

    /** The filter without constraints, which every event passes. */
    public static NotificationFilter any() {
        return ANY;
    }

    /** Starts without constraints. */
    public static Builder builder() {
        return new Builder();
    }

    /** The pattern for the event's type. */
    public Optional<String> eventType() {
        return eventType;
    }

    /** The pattern for the publisher's id. */
    public Optional<String> publisherId() {
        return publisherId;
    }

    /** The patterns for the context, by key. */
    public Map<String, String> context() {
        return context;
    }

    /** The patterns for the metadata, by key. */
    public Map<String, String> metadata() {
        return metadata;
    }

    /** The patterns for the payload, by key. */
    public Map<String, String> payload() {
        return payload;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NotificationFilter that && constraints().equals(that.constraints());
    }

    @Override
    public int hashCode() {
        return constraints().hashCode();
    }

    @Override
    public String toString() {
        return constraints().toString();
    }

    private Map<String, Object> constraints() {
        Map<String, Object> all = new LinkedHashMap<>();
        eventType.ifPresent(pattern -> all.put("event_type", pattern));
        publisherId.ifPresent(pattern -> all.put("publisher_id", pattern));
        all.put("context", context);
        all.put("metadata", metadata);
        all.put("payload", payload);
        all.values().removeIf(Map.of()::equals);
        return all;
    }

    /** Collects constraints. A second pattern for the same field or key replaces the first. For one thread. */
    public static final class Builder {
        private Optional<String> eventType = Optional.empty();
        private Optional<String> publisherId = Optional.empty();
        private final Map<String, String> context = new LinkedHashMap<>();
        private final Map<String, String> metadata = new LinkedHashMap<>();
        private final Map<String, String> payload = new LinkedHashMap<>();

        private Builder() {}

        /** Constrains the event's type. */
        public Builder eventType(String pattern) {
            eventType = Optional.of(pattern);
            return this;
        }

        /** Constrains the publisher's id. */
        public Builder publisherId(String pattern) {
            publisherId = Optional.of(pattern);
            return this;
        }

        /** Constrains a member of the context. */
        public Builder context(String key, String pattern) {
            return put(context, key, pattern);
        }

        /** Constrains a member of the metadata. */
        public Builder metadata(String key, String pattern) {
            return put(metadata, key, pattern);
        }

        /** Constrains a member of the payload. */
        public Builder payload(String key, String pattern) {
            return put(payload, key, pattern);
        }

        /** Returns the filter. */
        public NotificationFilter build() {
            return new NotificationFilter(this);
        }

        private Builder put(Map<String, String> patterns, String key, String pattern) {
            patterns.put(requireNonNull(key, "key"), requireNonNull(pattern, "pattern"));
            return this;
        }
    }
}
