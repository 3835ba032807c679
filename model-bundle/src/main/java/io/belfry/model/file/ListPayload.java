package io.belfry.model.file;

import io.belfry.api.JsonNotification;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A payload is an object, but some publishers send a list, which travels as the one member {@link JsonNotification#ITEMS}. An
 * object that looks like such a wrapper is wrapped too, so every payload comes out as it went in.
 */
public final class ListPayload {
    private ListPayload() {}

    public static boolean isPayload(@Nullable Object json) {
        return json instanceof Map || json instanceof List;
    }

    /** Returns the payload for what an event's text has in its place. */
    @SuppressWarnings("unchecked") // The names in JSON are strings.
    public static Map<String, @Nullable Object> wrap(@Nullable Object json) {
        return json instanceof Map && !needsWrapper(json)
                ? (Map<String, @Nullable Object>) json
                : Collections.singletonMap(JsonNotification.ITEMS, json);
    }

    /** The reverse of {@link #wrap}. */
    public static Object unwrap(Map<String, ?> payload) {
        Object inner = payload.get(JsonNotification.ITEMS);
        return inner != null && needsWrapper(payload) ? inner : payload;
    }

    private static boolean needsWrapper(@Nullable Object json) {
        return json instanceof List
                || (json instanceof Map<?, ?> members
                        && members.size() == 1
                        && needsWrapper(members.get(JsonNotification.ITEMS)));
    }
}
