package io.belfry.model.internal;

import io.belfry.api.Event;
import io.belfry.model.json.JsonWriter;
import io.belfry.model.json.ValueException;
import java.util.LinkedHashMap;
import java.util.Map;

/** An event as one line of JSON, which {@link EventFile} reads back. */
public final class EventLine {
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
        line.put("payload", e.payload());
        return line;
    }
}
