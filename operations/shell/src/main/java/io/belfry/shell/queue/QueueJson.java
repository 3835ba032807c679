package io.belfry.shell.queue;

import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketView;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Json;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Topics, entries and buckets as the console's JSON has them. */
public final class QueueJson {
    private QueueJson() {}

    /** A topic as JSON. It includes no message body, since users with only the viewer role may see it. */
    public static Map<String, @Nullable Object> of(TopicView topic, Map<String, String> attributes) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", topic.name());
        row.put("created", topic.created().toString());
        row.put("shards", topic.shards());
        row.put("available", topic.isAvailable());
        row.put("visible", topic.visible());
        row.put("leased", topic.leased());
        row.put("bytes", topic.bytes());
        row.put("oldest_age_millis", topic.oldestAge().toMillis());
        row.put("pushed", topic.pushed());
        row.put("deleted", topic.deleted());
        row.put("expired", topic.expired());
        row.put("dropped", topic.dropped());
        row.put("dropped_by_reason", new TreeMap<>(topic.droppedByReason()));
        row.put("dead_lettered", topic.deadLettered());
        row.put("rejected", topic.rejected());
        row.put("attributes", attributes);
        row.put("bindings", topic.bindings().stream().map(QueueJson::of).toList());
        row.put("consumers", topic.consumers().stream().map(ConsumerView::name).toList());
        row.put("pusher", topic.pusher().map(QueueJson::of).orElse(null));
        row.put("problems", topic.problems());
        return row;
    }

    /** A consumer as JSON. */
    public static Map<String, @Nullable Object> of(
            ConsumerView consumer, Map<String, String> attributes, boolean available) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", consumer.name());
        row.put("topic", consumer.topic());
        row.put("created", consumer.created().toString());
        row.put("available", available);
        row.put("visible", consumer.visible());
        row.put("leased", consumer.leased());
        row.put("delayed", consumer.delayed());
        row.put("lag", consumer.lag());
        row.put("bytes", consumer.bytes());
        row.put("oldest_age_millis", consumer.oldestAge().toMillis());
        row.put("deleted", consumer.deleted());
        row.put("expired", consumer.expired());
        row.put("dropped", consumer.dropped());
        row.put("dropped_by_reason", new TreeMap<>(consumer.droppedByReason()));
        row.put("dead_lettered", consumer.deadLettered());
        row.put("attributes", attributes);
        row.put("pusher", consumer.pusher().map(QueueJson::of).orElse(null));
        return row;
    }

    /** An entry as JSON, without its marker, which only a Java caller can use. */
    public static Map<String, @Nullable Object> of(Entry entry) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        entry.message().attributes().forEach((name, attribute) -> attributes.put(name, of(attribute)));
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("id", entry.id());
        row.put("pushed", entry.pushed().toString());
        row.put("receives", entry.receives());
        row.put("first_received", entry.firstReceived().map(Instant::toString).orElse(null));
        row.put("leased", entry.isLeased());
        entry.message().key().ifPresent(key -> row.put("key", key));
        row.put("attributes", attributes);
        row.put("body", entry.message().body());
        return row;
    }

    /** A bucket as JSON, with its bindings in full. */
    public static Map<String, @Nullable Object> of(BucketView bucket) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", bucket.name());
        row.put("store", bucket.store().word());
        row.put("path", bucket.path().toString());
        row.put("bindings", bucket.bindings().stream().map(QueueJson::of).toList());
        return row;
    }

    private static Map<String, @Nullable Object> of(BucketBinding binding) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("id", binding.id());
        row.put("topic", binding.topic());
        row.put("events", binding.events());
        row.put("prefix", binding.prefix().orElse(null));
        row.put("suffix", binding.suffix().orElse(null));
        row.put("regex", binding.regex().orElse(null));
        row.put("attributes", binding.attributes());
        row.put("tags", binding.tags());
        return row;
    }

    private static Map<String, @Nullable Object> of(TopicView.Binding binding) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("type", binding.type());
        row.put("filter", Json.parse(CompiledFilter.toJson(binding.filter())));
        return row;
    }

    private static Map<String, @Nullable Object> of(TopicView.Pusher pusher) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("state", pusher.state());
        row.put("last_error", pusher.lastError().orElse(null));
        return row;
    }

    private static Map<String, Object> of(MessageAttribute attribute) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("type", attribute.dataType());
        attribute.text().ifPresent(text -> row.put("value", text));
        attribute
                .bytes()
                .ifPresent(bytes -> row.put("base64", Base64.getEncoder().encodeToString(bytes)));
        return row;
    }
}
