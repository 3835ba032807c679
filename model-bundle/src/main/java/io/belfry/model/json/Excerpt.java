package io.belfry.model.json;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Users' values as they appear in messages: short, and on one line. */
public final class Excerpt {
    private static final int MAX_VALUE = 80;
    private static final int MAX_PLAIN = 300;

    private Excerpt() {}

    /** A scalar as JSON, and anything else by its kind. */
    public static String of(@Nullable Object value) {
        if (value instanceof String text) {
            return JsonWriter.write(shorten(text, MAX_VALUE));
        }
        if (value instanceof Number number) {
            return shorten(JsonNumbers.text(number), MAX_VALUE);
        }
        if (value instanceof Map) {
            return "an object";
        }
        return value instanceof List ? "an array" : String.valueOf(value);
    }

    /** Text without quotes, with what a terminal would act on escaped. */
    public static String plain(String text) {
        return JsonWriter.escapeUnprintable(shorten(text, MAX_PLAIN));
    }

    private static String shorten(String text, int max) {
        return text.length() > max ? text.substring(0, max) + "..." : text;
    }
}
