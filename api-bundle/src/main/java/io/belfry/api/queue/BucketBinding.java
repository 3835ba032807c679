package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which changes of a bucket's objects go to a topic. All of its constraints must hold; those on attributes and tags look
 * at the object as it is after the change, or as it was before its removal. It is checked when it is set. Immutable.
 */
public final class BucketBinding {
    private final String id;
    private final String topic;
    private final List<String> events;
    private final Optional<String> prefix;
    private final Optional<String> suffix;
    private final Optional<String> regex;
    private final Map<String, String> attributes;
    private final Map<String, String> tags;

    private final boolean queue;

    private BucketBinding(Builder builder) {
        queue = builder.queue;
        id = builder.id;
        topic = builder.topic;
        events = List.copyOf(builder.events);
        prefix = builder.prefix;
        suffix = builder.suffix;
        regex = builder.regex;
        attributes = Collections.unmodifiableMap(new LinkedHashMap<>(builder.attributes));
        tags = Collections.unmodifiableMap(new LinkedHashMap<>(builder.tags));
    }

    /**
     * Starts one that passes every change.
     *
     * @param id 1 to 255 characters that tell it from the bucket's others; each record has it as {@code configurationId}
     */
    public static Builder builder(String id, String topic) {
        return new Builder(requireNonNull(id, "id"), requireNonNull(topic, "topic"));
    }

    /** What tells it from the bucket's other bindings. */
    public String id() {
        return id;
    }

    /** The name of the topic that gets the records. */
    public String topic() {
        return topic;
    }

    /** Whether S3 clients see the topic as a queue, in a {@code QueueConfiguration}. The records are the same. */
    public boolean isQueue() {
        return queue;
    }

    /** The events that pass; with none, all do. */
    public List<String> events() {
        return events;
    }

    /** What the key must start with. */
    public Optional<String> prefix() {
        return prefix;
    }

    /** What the key must end with. */
    public Optional<String> suffix() {
        return suffix;
    }

    /** What the whole key must match, in RE2's syntax. */
    public Optional<String> regex() {
        return regex;
    }

    /** The values that attributes must have, by the leaf's name, without S3's {@code x-amz-meta-}. */
    public Map<String, String> attributes() {
        return attributes;
    }

    /** The values that tags must have. */
    public Map<String, String> tags() {
        return tags;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BucketBinding that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return parts().toString();
    }

    private List<Object> parts() {
        return List.of(id, topic, events, prefix, suffix, regex, attributes, tags, queue);
    }

    /** Collects constraints. For one thread. */
    public static final class Builder {
        private final String id;
        private final String topic;
        private final List<String> events = new ArrayList<>();
        private Optional<String> prefix = Optional.empty();
        private Optional<String> suffix = Optional.empty();
        private Optional<String> regex = Optional.empty();
        private final Map<String, String> attributes = new LinkedHashMap<>();
        private final Map<String, String> tags = new LinkedHashMap<>();

        private boolean queue;

        private Builder(String id, String topic) {
            this.id = id;
            this.topic = topic;
        }

        /**
         * Lets an event pass: {@code s3:ObjectCreated:*} or {@code s3:ObjectCreated:Put} for an object that was created
         * or changed, {@code s3:ObjectRemoved:*} or {@code s3:ObjectRemoved:Delete} for one that was removed. S3's other
         * event names are taken, and match nothing.
         */
        public Builder event(String name) {
            events.add(requireNonNull(name, "name"));
            return this;
        }

        /** Constrains the key's start. */
        public Builder prefix(String text) {
            prefix = Optional.of(text);
            return this;
        }

        /** Constrains the key's end. */
        public Builder suffix(String text) {
            suffix = Optional.of(text);
            return this;
        }

        /** Constrains the whole key. */
        public Builder regex(String pattern) {
            regex = Optional.of(pattern);
            return this;
        }

        /** Constrains a string leaf of the object. */
        public Builder attribute(String name, String value) {
            attributes.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
            return this;
        }

        /** Constrains a string leaf of the object's child {@code tags}. */
        public Builder tag(String name, String value) {
            tags.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
            return this;
        }

        /** Sets {@link BucketBinding#isQueue}. */
        public Builder asQueue() {
            queue = true;
            return this;
        }

        /** Returns the binding. */
        public BucketBinding build() {
            return new BucketBinding(this);
        }
    }
}
