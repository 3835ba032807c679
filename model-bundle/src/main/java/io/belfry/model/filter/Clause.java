package io.belfry.model.filter;

import io.belfry.api.NotificationFilter;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One constraint of a filter. Immutable. */
public final class Clause {
    private static final int MAX_CLAUSES = 64;
    private static final int MAX_LENGTH = 1024;
    private static final int MAX_TOTAL_LENGTH = 16_384;

    /** What a clause looks at, the cheapest first. */
    public enum Field {
        EVENT_TYPE,
        PUBLISHER_ID,
        CONTEXT,
        METADATA,
        PAYLOAD
    }

    /** A place in an event. Clauses with equal subjects see the same text. */
    public record Subject(Field field, String key) {}

    private record Source(Field field, String key, String pattern) {
        @Override
        public String toString() {
            String name = field.name().toLowerCase(Locale.ROOT);
            return field == Field.EVENT_TYPE || field == Field.PUBLISHER_ID ? name : name + " " + Excerpt.of(key);
        }
    }

    private final Source source;
    private final boolean plainKey;
    private final Pointer pointer;
    private final Predicate<String> pattern;

    private Clause(Source source) {
        this.source = source;
        plainKey = !source.key().startsWith("/");
        try {
            if (source.key().length() > MAX_LENGTH || source.pattern().length() > MAX_LENGTH) {
                throw new IllegalArgumentException("a key or pattern has at most " + MAX_LENGTH + " characters");
            }
            pointer = plainKey ? Pointer.toMember(source.key()) : Pointer.parse(source.key());
            pattern = Patterns.compile(source.pattern());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The filter's " + source + " with the pattern " + Excerpt.of(source.pattern()) + " is refused: "
                            + e.getMessage() + ".",
                    e);
        }
    }

    public static List<Clause> allOf(NotificationFilter filter) {
        List<Source> sources = new ArrayList<>();
        filter.eventType().ifPresent(pattern -> sources.add(new Source(Field.EVENT_TYPE, "", pattern)));
        filter.publisherId().ifPresent(pattern -> sources.add(new Source(Field.PUBLISHER_ID, "", pattern)));
        filter.context().forEach((key, pattern) -> sources.add(new Source(Field.CONTEXT, key, pattern)));
        filter.metadata().forEach((key, pattern) -> sources.add(new Source(Field.METADATA, key, pattern)));
        filter.payload().forEach((key, pattern) -> sources.add(new Source(Field.PAYLOAD, key, pattern)));
        if (sources.size() > MAX_CLAUSES) {
            throw new IllegalArgumentException(
                    "A filter has at most " + MAX_CLAUSES + " patterns, but this one has " + sources.size() + ".");
        }
        List<Clause> clauses = new ArrayList<>();
        int length = 0;
        for (Source source : sources) {
            clauses.add(new Clause(source));
            length += source.key().length() + source.pattern().length();
            if (length > MAX_TOTAL_LENGTH) {
                throw new IllegalArgumentException("A filter's keys and patterns have at most " + MAX_TOTAL_LENGTH
                        + " characters in all, which this one passes at " + source + ".");
            }
        }
        return clauses;
    }

    public Field field() {
        return source.field();
    }

    /** Where in the context, metadata or payload it looks. */
    public Pointer pointer() {
        return pointer;
    }

    /** Whether the clause holds for what was found there. */
    public boolean accepts(@Nullable Object value) {
        String text = textOf(value);
        return text != null && pattern.test(text);
    }

    /** What the pattern sees of a value; null if it can match no such value. */
    public @Nullable String textOf(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (plainKey) {
            return null;
        }
        if (value instanceof Number number) {
            return JsonNumbers.text(number);
        }
        return value instanceof Boolean ? value.toString() : null;
    }

    public Subject subject() {
        return new Subject(source.field(), source.key());
    }

    /** What every text that it accepts starts with. */
    public String certainStart() {
        return PatternPrefix.of(source.pattern()).certain();
    }

    /** Whether it accepts only its {@link #certainStart}, with or without a line feed. */
    public boolean isWholeText() {
        return PatternPrefix.of(source.pattern()).isWhole();
    }

    /** Why it does not hold for this value. */
    public String explain(@Nullable Object value) {
        String found = source + " must match " + Excerpt.of(source.pattern()) + ", found " + Excerpt.of(value);
        if (plainKey && (value instanceof Number || value instanceof Boolean)) {
            String asPointer = "/" + Pointer.escape(source.key());
            return found + " (a plain key matches strings only; use " + Excerpt.of(asPointer) + ")";
        }
        return found;
    }

    @Override
    public String toString() {
        return source.toString();
    }
}
