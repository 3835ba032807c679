package io.belfry.topic.state;

import io.belfry.api.queue.TopicAttributes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * A topic's attributes, as the log has them: checked, and with every default written out, so that a later release's
 * defaults and ranges change nothing here.
 */
public record TopicSettings(
        Map<String, String> attributes,
        int maxPartSize,
        int maxEntrySize,
        long visibilityMillis,
        long retentionMillis,
        long quotaBytes,
        boolean rejects,
        int maxReceives) {

    public static TopicSettings of(Map<String, String> attributes) {
        return new TopicSettings(
                Collections.unmodifiableMap(new TreeMap<>(attributes)),
                (int) number(attributes, TopicAttributes.MAX_PART_SIZE),
                (int) number(attributes, TopicAttributes.MAX_ENTRY_SIZE),
                1000 * number(attributes, TopicAttributes.VISIBILITY_TIMEOUT),
                1000 * number(attributes, TopicAttributes.RETENTION_PERIOD),
                number(attributes, TopicAttributes.QUOTA_BYTES),
                "reject".equals(attributes.get(TopicAttributes.QUOTA_MODE)),
                (int) number(attributes, TopicAttributes.MAX_RECEIVE_COUNT));
    }

    static TopicSettings read(DataInput in) throws IOException {
        Map<String, String> attributes = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            attributes.put(in.readUTF(), in.readUTF());
        }
        try {
            return of(attributes);
        } catch (NumberFormatException e) {
            throw new IOException("a topic lacks one of its numbers", e);
        }
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(attributes.size());
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            out.writeUTF(attribute.getKey());
            out.writeUTF(attribute.getValue());
        }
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
