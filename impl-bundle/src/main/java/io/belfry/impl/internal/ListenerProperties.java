package io.belfry.impl.internal;

import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.Whiteboard;
import io.belfry.model.internal.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Belfry's own properties of a listener service, by their keys in lower case. A wrong one is an {@link
 * IllegalArgumentException} when it is read.
 */
public record ListenerProperties(Map<String, Object> values) {
    public static final ListenerProperties NONE = new ListenerProperties(Map.of());

    private static final String PREFIX = "belfry.";

    /** Picks them from all of a service's. */
    public static ListenerProperties of(String[] keys, Function<String, Object> valueOf) {
        Map<String, Object> values = new HashMap<>();
        for (String key : keys) {
            if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                values.put(key.toLowerCase(Locale.ROOT), valueOf.apply(key));
            }
        }
        return new ListenerProperties(values);
    }

    public void allowOnly(List<String> known) {
        for (String key : values.keySet()) {
            if (!known.contains(key)) {
                throw new IllegalArgumentException(
                        "There is no property " + key + "; the properties are " + String.join(", ", known) + ".");
            }
        }
    }

    public Optional<String> text(String key) {
        Object value = values.get(key);
        if (value instanceof Object[] || value instanceof Collection<?>) {
            throw new IllegalArgumentException(key + " has several values, and takes one.");
        }
        return Optional.ofNullable(value).map(present -> present.toString().strip());
    }

    public <E extends Enum<E>> Optional<E> word(String key, Class<E> type) {
        return text(key).map(word -> Words.parse(type, key, word));
    }

    public boolean flag(String key) {
        String word = text(key).orElse("false");
        if (!word.matches("(?i)true|false")) {
            throw new IllegalArgumentException(key + " is \"" + word + "\", not true or false.");
        }
        return Boolean.parseBoolean(word);
    }

    public Optional<Integer> capacity() {
        try {
            return text(Whiteboard.CAPACITY).map(Integer::valueOf);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    Whiteboard.CAPACITY + " is \"" + values.get(Whiteboard.CAPACITY) + "\", not a whole number.", e);
        }
    }

    /** Under the policy {@code custom}, the listener is its own selector. */
    public Optional<Selector> selector(Object listener) {
        return text(Whiteboard.POLICY).map(word -> {
            if (!word.equalsIgnoreCase("custom")) {
                Selector builtIn = Selectors.parse(word);
                if (builtIn.toString().startsWith("owner:")) {
                    throw new IllegalArgumentException(
                            "A whiteboard listener has no registration to claim keys with. Subscribe it with the builder.");
                }
                return builtIn;
            }
            if (listener instanceof Selector own) {
                return own;
            }
            throw new IllegalArgumentException(Whiteboard.POLICY + " is custom, but it does not implement Selector.");
        });
    }
}
