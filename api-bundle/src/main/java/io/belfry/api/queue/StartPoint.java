package io.belfry.api.queue;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A place in a topic, at which a consumer or a reader starts. Immutable. */
public final class StartPoint {
    private static final StartPoint START = new StartPoint(null, null, "start");
    private static final StartPoint END = new StartPoint(null, null, "end");

    private final @Nullable Instant time;
    private final @Nullable String marker;
    private final String word;

    private StartPoint(@Nullable Instant time, @Nullable String marker, String word) {
        this.time = time;
        this.marker = marker;
        this.word = word;
    }

    /** The oldest entry that the topic still has. */
    public static StartPoint start() {
        return START;
    }

    /** The next entry that is pushed. */
    public static StartPoint end() {
        return END;
    }

    /** The first entry that was {@linkplain Entry#pushed pushed} at or after a time, to the millisecond. If there is none yet, the end. */
    public static StartPoint at(Instant time) {
        return new StartPoint(time, null, time.toString());
    }

    /** What follows a {@link Page}, or one of its entries, by the marker of that. */
    public static StartPoint after(String marker) {
        return new StartPoint(null, marker, "after " + marker);
    }

    /**
     * Reads {@code start}, {@code end}, or a time as RFC 3339 writes it.
     *
     * @throws IllegalArgumentException if it is none of those
     */
    public static StartPoint parse(String text) {
        String word = text.strip();
        if (word.equalsIgnoreCase(START.word) || word.equalsIgnoreCase(END.word)) {
            return word.equalsIgnoreCase(START.word) ? START : END;
        }
        try {
            return at(
                    OffsetDateTime.parse(word.replaceFirst("^(.{10}) ", "$1T")).toInstant());
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "Give start, end, or a time with its zone, such as 2027-01-31T08:00:00Z or 2027-01-31T09:00:00+01:00.",
                    e);
        }
    }

    /** Its time, if it was made by {@link #at}. */
    public Optional<Instant> time() {
        return Optional.ofNullable(time);
    }

    /** Its marker, if it was made by {@link #after}. */
    public Optional<String> marker() {
        return Optional.ofNullable(marker);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StartPoint that && word.equals(that.word);
    }

    @Override
    public int hashCode() {
        return word.hashCode();
    }

    @Override
    public String toString() {
        return word;
    }
}
