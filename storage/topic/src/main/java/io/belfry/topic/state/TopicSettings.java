package io.belfry.topic.state;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A topic's or a consumer's attributes, as the log has them: checked, and with every default written out, so that a later release's
 * defaults and ranges change nothing here. Those that need level 2 are left out unless they are set, since earlier releases refuse them.
 */
public record TopicSettings(
        Map<String, String> attributes,
        int maxPartSize,
        int maxEntrySize,
        long visibilityMillis,
        long retentionMillis,
        long replayMillis,
        long delayMillis,
        long quotaBytes,
        boolean rejects,
        int maxReceives) {

    /** The attributes that need level 2. */
    public static final Set<String> OF_LEVEL_TWO = Set.of(
            TopicAttributes.REPLAY_PERIOD,
            TopicAttributes.DEFAULT_CONSUMER,
            TopicAttributes.KEY_POINTER,
            TopicAttributes.DURABLE_GROUP,
            TopicAttributes.DELAY,
            TopicAttributes.RECEIVE_WAIT,
            TopicAttributes.CONTENT_DEDUPLICATION,
            TopicAttributes.TAGS);

    /** What a named consumer has from its topic, unless it has its own. */
    private static final Set<String> INHERITED = Set.of(
            TopicAttributes.MAX_PART_SIZE,
            TopicAttributes.MAX_ENTRY_SIZE,
            TopicAttributes.VISIBILITY_TIMEOUT,
            TopicAttributes.RETENTION_PERIOD,
            TopicAttributes.QUOTA_BYTES,
            TopicAttributes.MAX_RECEIVE_COUNT);

    static final StoredForm<Map<String, String>> ATTRIBUTES = StoredForm.TEXT.mappedTo(StoredForm.TEXT);
    static final StoredForm<TopicSettings> FORM =
            new StoredForm<>(TopicSettings::read, (out, settings) -> ATTRIBUTES.write(out, settings.attributes()));

    public static TopicSettings of(Map<String, String> attributes) {
        return new TopicSettings(
                Collections.unmodifiableMap(new TreeMap<>(attributes)),
                (int) number(attributes, TopicAttributes.MAX_PART_SIZE),
                (int) number(attributes, TopicAttributes.MAX_ENTRY_SIZE),
                1000 * number(attributes, TopicAttributes.VISIBILITY_TIMEOUT),
                1000 * number(attributes, TopicAttributes.RETENTION_PERIOD),
                1000 * Long.parseLong(attributes.getOrDefault(TopicAttributes.REPLAY_PERIOD, "0")),
                1000 * Long.parseLong(attributes.getOrDefault(TopicAttributes.DELAY, "0")),
                number(attributes, TopicAttributes.QUOTA_BYTES),
                "reject".equals(attributes.get(TopicAttributes.QUOTA_MODE)),
                (int) number(attributes, TopicAttributes.MAX_RECEIVE_COUNT));
    }

    private static TopicSettings read(DataInput in) throws IOException {
        try {
            return of(ATTRIBUTES.read(in));
        } catch (NumberFormatException e) {
            throw new IOException("a topic lacks one of its numbers", e);
        }
    }

    /** Those of a named consumer of this topic. */
    public TopicSettings forConsumer(Map<String, String> own) {
        Map<String, String> all = new HashMap<>(attributes);
        all.keySet().retainAll(INHERITED);
        all.putAll(own);
        return of(all);
    }

    public boolean needsLevelTwo() {
        return !Collections.disjoint(attributes.keySet(), OF_LEVEL_TWO);
    }

    public boolean isDurableGroup() {
        return attributes.containsKey(TopicAttributes.DURABLE_GROUP);
    }

    /** Empty if its bindings give entries no key. */
    public String keyPointer() {
        return attributes.getOrDefault(TopicAttributes.KEY_POINTER, "");
    }

    public boolean hasDefaultConsumer() {
        return !attributes.containsKey(TopicAttributes.DEFAULT_CONSUMER);
    }

    TopicSettings withoutDefaultConsumer() {
        Map<String, String> all = new HashMap<>(attributes);
        all.put(TopicAttributes.DEFAULT_CONSUMER, "false");
        return of(all);
    }

    public boolean isPushed() {
        return attributes.containsKey(TopicAttributes.PUSH_ENDPOINT);
    }

    /** Empty if it has none. */
    public String deadLetterTopic() {
        return attributes.getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, "");
    }

    String endpoint() {
        return attributes.getOrDefault(TopicAttributes.PUSH_ENDPOINT, "");
    }

    public String opaqueData() {
        return attributes.getOrDefault(TopicAttributes.OPAQUE_DATA, "");
    }

    /** Without the attributes, which may hold a password. */
    @Override
    public String toString() {
        return "the settings of a topic";
    }

    private static long number(Map<String, String> attributes, String name) {
        return Long.parseLong(attributes.getOrDefault(name, ""));
    }
}
