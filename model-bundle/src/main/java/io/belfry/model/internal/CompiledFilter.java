package io.belfry.model.internal;

import io.belfry.api.NotificationFilter;
import io.belfry.model.filter.Clause;
import io.belfry.model.filter.FilterJson;
import io.belfry.model.filter.Patterns;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Composite;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A filter that is ready to run. Immutable and thread-safe. */
public final class CompiledFilter {
    private final Clause[] clauses;

    private CompiledFilter(List<Clause> clauses) {
        this.clauses = clauses.toArray(Clause[]::new);
    }

    /**
     * Checks and compiles a filter.
     *
     * @throws IllegalArgumentException naming the field and the place in its pattern
     */
    public static CompiledFilter compile(NotificationFilter f) {
        return new CompiledFilter(Clause.allOf(f));
    }

    /**
     * Reads a filter with oslo's field names. Its patterns are checked by {@link #compile}.
     *
     * @throws IllegalArgumentException if it is not JSON, or has an unknown field or one of the wrong type
     */
    public static NotificationFilter parse(String json) {
        return FilterJson.read(json);
    }

    /** What {@link #parse} reads. */
    public static String toJson(NotificationFilter f) {
        return FilterJson.write(f);
    }

    /**
     * Compiles one pattern in a filter's syntax, which the whole text must match.
     *
     * @throws IllegalArgumentException naming the place in the pattern
     */
    public static Predicate<String> wholeMatch(String pattern) {
        return Patterns.compileWhole(pattern);
    }

    /** Whether every clause holds. Never throws: what cannot be read does not match. */
    public boolean matches(BrokerEvent e) {
        try {
            for (Clause clause : clauses) {
                if (!clause.accepts(valueFor(clause, e))) {
                    return false;
                }
            }
            return true;
        } catch (RuntimeException unreadable) {
            return false;
        }
    }

    /** The first clause that fails with the value that it saw, on one line; empty if the event matches. */
    public Optional<String> mismatch(BrokerEvent e) {
        for (Clause clause : clauses) {
            try {
                Object value = valueFor(clause, e);
                if (!clause.accepts(value)) {
                    return Optional.of(clause.explain(Composite.expand(value)));
                }
            } catch (RuntimeException unreadable) {
                String cause = unreadable instanceof EventFormatException
                        ? unreadable.getMessage()
                        : ValueException.of(unreadable).describe();
                return Optional.of(clause + " cannot be read: " + cause);
            }
        }
        return Optional.empty();
    }

    Stream<Clause> clauses() {
        return Stream.of(clauses);
    }

    /** What a clause's pattern sees of an event; null if it cannot match. */
    static @Nullable String textFor(Clause clause, BrokerEvent event) {
        try {
            return clause.textOf(valueFor(clause, event));
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    private static @Nullable Object valueFor(Clause clause, BrokerEvent event) {
        return switch (clause.field()) {
            case EVENT_TYPE -> event.eventType();
            case PUBLISHER_ID -> event.publisherId();
            case CONTEXT -> clause.pointer().find(event.context(), 0);
            case METADATA -> event.findInMetadata(clause.pointer());
            case PAYLOAD -> event.findInPayload(clause.pointer());
        };
    }
}
