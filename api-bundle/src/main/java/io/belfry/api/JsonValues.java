package io.belfry.api;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes deep, unmodifiable copies of JSON values, and refuses anything else. */
final class JsonValues {
    /** Far above any usable depth; it turns a map that contains itself into an error and not a stack overflow. */
    private static final int MAX_DEPTH = 1000;

    private JsonValues() {}

    static Map<String, @Nullable Object> copyOf(String what, Map<String, ?> members) {
        return object(what, requireNonNull(members, what), 1);
    }

    private static Map<String, @Nullable Object> object(String what, Map<?, ?> members, int depth) {
        if (members.isEmpty()) {
            return Collections.emptyMap();
        }
        Map<String, @Nullable Object> copy = new LinkedHashMap<>(members.size() * 4 / 3 + 1);
        for (Map.Entry<?, ?> member : members.entrySet()) {
            if (!(member.getKey() instanceof String name)) {
                throw new IllegalArgumentException(
                        "The " + what + " has the key " + member.getKey() + ", but JSON keys are strings.");
            }
            copy.put(name, value(what, name, member.getValue(), depth));
        }
        return Collections.unmodifiableMap(copy);
    }

    private static @Nullable Object value(String what, String name, @Nullable Object value, int depth) {
        if (value == null || value instanceof String || value instanceof Boolean || isJsonNumber(value)) {
            return value;
        }
        if (depth >= MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "The " + what + " is nested deeper than " + MAX_DEPTH + " at \"" + name + "\".");
        }
        if (value instanceof Map<?, ?> members) {
            return object(what, members, depth + 1);
        }
        if (value instanceof List<?> items) {
            List<@Nullable Object> copy = new ArrayList<>(items.size());
            for (Object item : items) {
                copy.add(value(what, name, item, depth + 1));
            }
            return Collections.unmodifiableList(copy);
        }
        String found = value instanceof Double || value instanceof Float
                ? value.toString()
                : "a " + value.getClass().getName();
        throw new IllegalArgumentException("The " + what + " holds " + found + " at \"" + name
                + "\". Use maps, lists, strings, finite numbers, booleans and null.");
    }

    private static boolean isJsonNumber(Object value) {
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue());
        }
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger
                || value instanceof BigDecimal;
    }
}
