package io.belfry.model.file;

import io.belfry.api.Priority;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The forms that an event has in a file: an oslo object, or an RFC 8040 notification. Refuses with a {@link ValueException}. */
public final class EventForms {
    private static final String OSLO_MESSAGE = "oslo.message";
    private static final String CONTEXT_PREFIX = "_context_";

    /** An event's fields, whichever form they came in. */
    public record Parts(
            String type,
            Optional<String> publisherId,
            Optional<Priority> priority,
            Map<String, @Nullable Object> context,
            Map<String, @Nullable Object> metadata,
            Map<String, @Nullable Object> payload) {}

    private EventForms() {}

    /** Reads an event in either form. The parser is for the JSON text inside an {@code oslo.message} envelope. */
    public static Parts read(@Nullable Object json, Function<String, @Nullable Object> parser) {
        Map<String, @Nullable Object> event = object("an event", json);
        for (String envelope : YangEnvelope.NAMES) {
            if (event.containsKey(envelope)) {
                return YangEnvelope.read(event, envelope);
            }
        }
        if (event.containsKey(OSLO_MESSAGE)) {
            allowOnly(event, OSLO_MESSAGE, Set.of(OSLO_MESSAGE, "oslo.version"));
            return oslo(
                    object(Excerpt.of(OSLO_MESSAGE), unwrap(string(OSLO_MESSAGE, event.get(OSLO_MESSAGE)), parser)));
        }
        return oslo(event);
    }

    private static @Nullable Object unwrap(String message, Function<String, @Nullable Object> parser) {
        try {
            return parser.apply(message);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("in \"" + OSLO_MESSAGE + "\": " + e.getMessage(), e);
        }
    }

    private static Parts oslo(Map<String, @Nullable Object> event) {
        Map<String, @Nullable Object> context = optionalObject(event, "context");
        Map<String, @Nullable Object> metadata = optionalObject(event, "metadata");
        event.forEach((name, value) -> {
            switch (name) {
                case "event_type", "payload", "publisher_id", "priority", "context", "metadata" -> {}
                // Ignored: these ids belong to an earlier publish, and publishing assigns a new one.
                case "id", "_unique_id" -> {}
                case "message_id", "timestamp" -> {
                    if (value != null) {
                        merge(metadata, "metadata", name, value);
                    }
                }
                default -> {
                    if (!name.startsWith(CONTEXT_PREFIX)) {
                        throw new ValueException(
                                Excerpt.of(name) + " is not a field of an event. Use event_type, payload, "
                                        + "publisher_id, priority, context and metadata, or " + YangEnvelope.RESTCONF
                                        + " alone");
                    }
                    merge(context, "context", name.substring(CONTEXT_PREFIX.length()), value);
                }
            }
        });
        return new Parts(
                string("event_type", event.getOrDefault("event_type", Pointer.MISSING)),
                Optional.ofNullable(event.get("publisher_id")).map(id -> string("publisher_id", id)),
                Optional.ofNullable(event.get("priority")).map(word -> priority(string("priority", word))),
                context,
                metadata,
                payload(event.getOrDefault("payload", Pointer.MISSING)));
    }

    private static Map<String, @Nullable Object> payload(@Nullable Object json) {
        if (!ListPayload.isPayload(json)) {
            throw new ValueException("\"payload\" must be an object or an array, found " + Excerpt.of(json));
        }
        return ListPayload.wrap(json);
    }

    private static Priority priority(String word) {
        return switch (word.strip().toLowerCase(Locale.ROOT)) {
            case "high", "critical", "error" -> Priority.HIGH;
            case "normal", "warn", "warning", "info", "audit" -> Priority.NORMAL;
            case "low", "debug", "sample" -> Priority.LOW;
            default ->
                throw new ValueException(
                        "\"priority\" must be high, normal, low or one of oslo's levels, found " + Excerpt.of(word));
        };
    }

    static void allowOnly(Map<String, @Nullable Object> event, String form, Set<String> names) {
        for (String name : event.keySet()) {
            if (!names.contains(name)) {
                throw new ValueException(Excerpt.of(name) + " cannot stand beside " + Excerpt.of(form));
            }
        }
    }

    private static void merge(
            Map<String, @Nullable Object> members, String where, String name, @Nullable Object value) {
        if (members.containsKey(name) && !Objects.equals(members.get(name), value)) {
            throw new ValueException(
                    Excerpt.of(name) + " is given at the top and in \"" + where + "\", with different values");
        }
        members.put(name, value);
    }

    private static Map<String, @Nullable Object> optionalObject(Map<String, @Nullable Object> event, String name) {
        Object value = event.get(name);
        return value == null ? new LinkedHashMap<>() : new LinkedHashMap<>(object(Excerpt.of(name), value));
    }

    @SuppressWarnings("unchecked") // Every map from the JSON reader has string keys.
    static Map<String, @Nullable Object> object(String what, @Nullable Object value) {
        if (!(value instanceof Map)) {
            throw new ValueException(what + " must be an object, found " + Excerpt.of(value));
        }
        return (Map<String, @Nullable Object>) value;
    }

    static String string(String name, @Nullable Object value) {
        if (!(value instanceof String text)) {
            throw new ValueException(Excerpt.of(name) + " must be a string, found " + Excerpt.of(value));
        }
        return text;
    }
}
