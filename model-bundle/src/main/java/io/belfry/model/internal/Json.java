package io.belfry.model.internal;

import io.belfry.model.json.JsonReader;
import io.belfry.model.json.JsonWriter;
import io.belfry.model.json.ValueException;
import java.io.IOException;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** JSON text to and from JSON values. */
public final class Json {
    private Json() {}

    /**
     * Reads one value. Whole numbers become {@code Integer}, {@code Long} or {@code BigInteger}, and others
     * {@code BigDecimal}.
     *
     * @throws IllegalArgumentException with the line and column, also for a key that appears twice
     */
    public static @Nullable Object parse(String text) {
        return JsonReader.parse(text);
    }

    /** The same, and throws an {@link IllegalStateException} once the value takes more memory than given, whatever the heap. */
    public static @Nullable Object parse(String text, long maxMemory) {
        return JsonReader.parse(text, maxMemory);
    }

    /**
     * Writes a value as one line, with control characters escaped.
     *
     * @throws IllegalArgumentException if it is not a JSON value
     */
    public static String write(@Nullable Object jsonValue) {
        try {
            return JsonWriter.write(jsonValue);
        } catch (ValueException e) {
            throw unwritable(e);
        }
    }

    /**
     * Writes the text of {@link #write} without holding all of it.
     *
     * @throws IllegalArgumentException if it is not a JSON value
     */
    public static void stream(@Nullable Object jsonValue, Writer sink) throws IOException {
        try {
            JsonWriter.stream(jsonValue, sink);
        } catch (ValueException e) {
            throw unwritable(e);
        }
    }

    private static IllegalArgumentException unwritable(ValueException e) {
        return new IllegalArgumentException("Cannot write this as JSON: " + e.describe() + ".", e);
    }
}
