package io.belfry.model.internal;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.model.file.ListPayload;
import io.belfry.model.json.JsonWriter;
import io.belfry.model.json.ValueException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An event as one line of JSON, which {@link EventFile} and {@link #read} read back. */
public final class EventLine {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private EventLine() {}

    /**
     * The line, without a line end.
     *
     * @throws EventFormatException if the event has no JSON form
     */
    public static String of(Event<?> e) {
        try {
            return JsonWriter.write(valueOf(e));
        } catch (ValueException misfit) {
            throw EventFormatException.cannot("write", e.eventType(), misfit);
        }
    }

    /** The JSON value of the line, which shares the event's payload. */
    public static Map<String, Object> valueOf(Event<?> e) {
        Map<String, Object> line = new LinkedHashMap<>();
        line.put("id", e.id());
        line.put("event_type", e.eventType());
        line.put("publisher_id", e.publisherId());
        line.put("priority", Words.of(e.priority()));
        line.put("context", e.context());
        line.put("metadata", e.metadata());
        line.put("payload", ListPayload.unwrap(e.payload()));
        return line;
    }

    /** The name of the publisher's class, which the line lacks; empty unless it says more than the type's name does. */
    public static String classNameOf(Event<?> e) {
        String name = e instanceof EventView<?> view ? view.event().className() : "";
        return name.equals(e.eventType()) ? "" : name;
    }

    /** The event that a line's JSON value stands for, at least once; or null unless it has an event's type and payload. */
    public static @Nullable BrokerEvent read(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> line
                && line.get("event_type") instanceof String type
                && ListPayload.isPayload(line.get("payload")))) {
            return null;
        }
        try {
            UUID id = line.get("id") instanceof String text && ID.matcher(text).matches()
                    ? UUID.fromString(text)
                    : new UUID(0, 0);
            MessageProperties properties = MessageProperties.builder()
                    .guarantee(Guarantee.AT_LEAST_ONCE)
                    .priority(Stream.of(Priority.values())
                            .filter(each -> Words.of(each).equals(line.get("priority")))
                            .findAny()
                            .orElse(Priority.NORMAL))
                    .context(membersOf(line.get("context")))
                    .metadata(membersOf(line.get("metadata")))
                    .build();
            return BrokerEvent.of(
                    JsonNotification.of(type, ListPayload.wrap(line.get("payload"))),
                    properties,
                    line.get("publisher_id") instanceof String publisher ? publisher : "",
                    id.getMostSignificantBits(),
                    id.getLeastSignificantBits(),
                    0);
        } catch (IllegalArgumentException notAnEvent) {
            return null;
        }
    }

    /** A JSON object's members; none of any other value. */
    @SuppressWarnings("unchecked") // The names in JSON are strings.
    public static Map<String, ?> membersOf(@Nullable Object json) {
        return json instanceof Map<?, ?> members ? (Map<String, ?>) members : Map.of();
    }
}
