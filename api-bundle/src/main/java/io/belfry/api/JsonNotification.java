package io.belfry.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A notification without a class: a type name and a JSON object. It reaches listeners of the record that has the same
 * type name, and the other way round. Immutable.
 */
public final class JsonNotification implements Notification {
    /** The one member of a payload that was published as a JSON array. Files, streams and topics show the array itself. */
    public static final String ITEMS = "@items";

    private static final int MAX_TYPE_LENGTH = 512;

    private final String eventType;
    private final Map<String, @Nullable Object> payload;

    private JsonNotification(String eventType, Map<String, @Nullable Object> payload) {
        this.eventType = eventType;
        this.payload = payload;
    }

    /**
     * Makes a notification from a deep copy of the payload.
     *
     * @throws IllegalArgumentException if the type is blank, longer than 512 characters or holds {@code *} or a
     *     control character, or if the payload holds something that is not a JSON value
     */
    public static JsonNotification of(String eventType, Map<String, ?> payload) {
        if (eventType.isBlank() || eventType.length() > MAX_TYPE_LENGTH) {
            throw new IllegalArgumentException(
                    "An event type has 1 to " + MAX_TYPE_LENGTH + " characters, and is not blank.");
        }
        for (int i = 0; i < eventType.length(); i++) {
            char c = eventType.charAt(i);
            if (c == '*' || Character.isISOControl(c)) {
                throw new IllegalArgumentException("An event type cannot hold "
                        + (c == '*' ? "*" : "a control character") + ", found at position " + (i + 1) + ".");
            }
        }
        return new JsonNotification(eventType, JsonValues.copyOf("payload", payload));
    }

    /** The type's name. */
    public String eventType() {
        return eventType;
    }

    /** The payload, unmodifiable, with its members in the order given. */
    public Map<String, @Nullable Object> payload() {
        return payload;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonNotification that
                && eventType.equals(that.eventType)
                && payload.equals(that.payload);
    }

    @Override
    public int hashCode() {
        return 31 * eventType.hashCode() + payload.hashCode();
    }

    @Override
    public String toString() {
        return eventType + payload;
    }
}
