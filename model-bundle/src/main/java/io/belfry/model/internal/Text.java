package io.belfry.model.internal;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;

/** Makes text safe to print: what comes from an event or another member must not drive the operator's terminal. */
public final class Text {
    /** Karaf's shell writes in the default charset, which turns what it lacks into question marks. */
    private static final boolean UNICODE = Charset.defaultCharset().equals(StandardCharsets.UTF_8);

    private Text() {}

    /**
     * Writes control characters, line breaks and invisible formatting as JSON escapes. One line of JSON therefore
     * keeps its meaning.
     */
    public static String inert(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEachOrdered(point -> {
            if (isPrintable(point)) {
                safe.appendCodePoint(point);
            } else {
                for (char unit : Character.toChars(point)) {
                    safe.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            }
        });
        return safe.toString();
    }

    /** Returns a JSON value as one inert line. */
    public static String json(Object value) {
        return inert(Json.write(value));
    }

    /** Returns {@code 48,112}. */
    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Returns {@code 1 event} or {@code 2 events}. */
    public static String events(long count) {
        return number(count) + (count == 1 ? " event" : " events");
    }

    /** Returns {@code 1 message} or {@code 2 messages}. */
    public static String messages(long count) {
        return number(count) + (count == 1 ? " message" : " messages");
    }

    /** Returns {@code 42s}, {@code 3m 20s}, {@code 5h 0m} or {@code 2d 7h}. */
    public static String age(Duration age) {
        if (age.toDays() > 0) {
            return age.toDays() + "d " + age.toHoursPart() + "h";
        }
        if (age.toHours() > 0) {
            return age.toHours() + "h " + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m " : "") + age.toSecondsPart() + "s";
    }

    private static boolean isPrintable(int point) {
        if (point < 0x7F) {
            return point >= ' ';
        }
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> UNICODE;
        };
    }
}
