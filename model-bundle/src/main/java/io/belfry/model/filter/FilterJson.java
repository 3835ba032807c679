package io.belfry.model.filter;

import io.belfry.api.NotificationFilter;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonReader;
import io.belfry.model.json.JsonWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A filter as a JSON object with oslo's field names. */
public final class FilterJson {
    private FilterJson() {}

    public static NotificationFilter read(String json) {
        Object parsed;
        try {
            parsed = JsonReader.parse(json);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The filter cannot be read. " + e.getMessage(), e);
        }
        if (!(parsed instanceof Map<?, ?> fields)) {
            throw new IllegalArgumentException("A filter must be a JSON object, found " + Excerpt.of(parsed) + ".");
        }
        NotificationFilter.Builder filter = NotificationFilter.builder();
        fields.forEach((key, value) -> {
            String name = key.toString();
            switch (name) {
                case "event_type" ->
                    Optional.ofNullable(value).ifPresent(text -> filter.eventType(pattern(name, text)));
                case "publisher_id" ->
                    Optional.ofNullable(value).ifPresent(text -> filter.publisherId(pattern(name, text)));
                case "context" -> patterns(name, value, filter::context);
                case "metadata" -> patterns(name, value, filter::metadata);
                case "payload" -> patterns(name, value, filter::payload);
                default ->
                    throw new IllegalArgumentException("A filter has no field " + Excerpt.of(name)
                            + ". Use event_type, publisher_id, context, metadata or payload.");
            }
        });
        return filter.build();
    }

    private static void patterns(String field, @Nullable Object value, BiConsumer<String, String> constrain) {
        if (value instanceof Map<?, ?> members) {
            members.forEach(
                    (key, text) -> constrain.accept(key.toString(), pattern(field + " " + Excerpt.of(key), text)));
        } else if (value != null) {
            throw new IllegalArgumentException("The filter's " + field
                    + " must be an object of keys and patterns, found " + Excerpt.of(value) + ".");
        }
    }

    private static String pattern(String where, @Nullable Object value) {
        if (!(value instanceof String pattern)) {
            throw new IllegalArgumentException("The filter's " + where + " must be a pattern in a string, found "
                    + Excerpt.of(value) + "."
                    + (value instanceof Map ? " Reach a nested member with a key such as \"/port/status\"." : ""));
        }
        return pattern;
    }

    public static String write(NotificationFilter filter) {
        Map<String, Object> fields = new LinkedHashMap<>();
        filter.eventType().ifPresent(pattern -> fields.put("event_type", pattern));
        filter.publisherId().ifPresent(pattern -> fields.put("publisher_id", pattern));
        fields.put("context", filter.context());
        fields.put("metadata", filter.metadata());
        fields.put("payload", filter.payload());
        fields.values().removeIf(Map.of()::equals);
        return JsonWriter.write(fields);
    }
}
