package io.belfry.api;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * How an event is published. Make one with {@link #builder()} and keep it in a constant; those are immutable. Any
 * other implementation is read once per publish, on the publisher's thread.
 */
@ConsumerType
public interface MessageProperties {
    /** How urgent the event is. */
    Priority priority();

    /** What Belfry does to deliver it; at most once by default. */
    default Guarantee guarantee() {
        return Guarantee.AT_MOST_ONCE;
    }

    /** How long an at-least-once event may stay unconfirmed; by default, the broker's setting. */
    default Optional<Duration> deadline() {
        return Optional.empty();
    }

    /** What the publisher calls itself; by default, its member's name. */
    default Optional<String> publisherId() {
        return Optional.empty();
    }

    /** On whose behalf the event happened, as JSON values. */
    default Map<String, @Nullable Object> context() {
        return Collections.emptyMap();
    }

    /** Facts about the message, as JSON values. */
    default Map<String, @Nullable Object> metadata() {
        return Collections.emptyMap();
    }

    /** Normal priority, at most once, and nothing else. */
    static MessageProperties defaults() {
        return FixedProperties.DEFAULTS;
    }

    /** Starts from the defaults. */
    static Builder builder() {
        return new Builder();
    }

    /**
     * Returns an immutable equal of the given properties; those from a builder are returned as they are.
     *
     * @throws IllegalArgumentException if a builder would refuse one of the values
     */
    static MessageProperties copyOf(MessageProperties properties) {
        if (properties instanceof FixedProperties) {
            return properties;
        }
        Builder copy = builder()
                .priority(properties.priority())
                .guarantee(properties.guarantee())
                .context(properties.context())
                .metadata(properties.metadata());
        properties.deadline().ifPresent(copy::deadline);
        properties.publisherId().ifPresent(copy::publisherId);
        return copy.build();
    }

    /** Collects properties. For one thread. */
    final class Builder {
        private static final Duration MAX_DEADLINE = Duration.ofDays(1);

        private Priority priority = Priority.NORMAL;
        private Guarantee guarantee = Guarantee.AT_MOST_ONCE;
        private Optional<Duration> deadline = Optional.empty();
        private Optional<String> publisherId = Optional.empty();
        private Map<String, @Nullable Object> context = Collections.emptyMap();
        private Map<String, @Nullable Object> metadata = Collections.emptyMap();

        private Builder() {}

        /** Sets the priority. */
        public Builder priority(Priority priority) {
            this.priority = requireNonNull(priority, "priority");
            return this;
        }

        /** Sets the guarantee. */
        public Builder guarantee(Guarantee guarantee) {
            this.guarantee = requireNonNull(guarantee, "guarantee");
            return this;
        }

        /** Sets the deadline of an at-least-once event: more than zero, and at most a day. */
        public Builder deadline(Duration deadline) {
            if (deadline.isNegative() || deadline.isZero() || deadline.compareTo(MAX_DEADLINE) > 0) {
                throw new IllegalArgumentException(
                        "A deadline is more than zero and at most a day, but this is " + deadline + ".");
            }
            this.deadline = Optional.of(deadline);
            return this;
        }

        /** Sets the publisher's id. */
        public Builder publisherId(String publisherId) {
            this.publisherId = Optional.of(publisherId);
            return this;
        }

        /** Sets the context to a deep copy of these JSON values. */
        public Builder context(Map<String, ?> context) {
            this.context = JsonValues.copyOf("context", context);
            return this;
        }

        /** Sets the metadata to a deep copy of these JSON values. */
        public Builder metadata(Map<String, ?> metadata) {
            this.metadata = JsonValues.copyOf("metadata", metadata);
            return this;
        }

        /** Returns immutable properties. */
        public MessageProperties build() {
            return new FixedProperties(priority, guarantee, deadline, publisherId, context, metadata);
        }
    }
}
