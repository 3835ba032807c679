package io.belfry.model.json;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a JSON object: a JSON Pointer (RFC 6901), or one top-level member. Immutable. */
public final class Pointer {
    /** What is found where there is no member, as opposed to a member that is null. */
    public static final Object MISSING = new Object() {
        @Override
        public String toString() {
            return "nothing";
        }
    };

    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");
    private static final Pattern INDEX = Pattern.compile("0|[1-9][0-9]{0,8}");

    private final String[] names;
    private final int[] indexes;

    private Pointer(String... names) {
        this.names = names;
        indexes = Arrays.stream(names)
                .mapToInt(name -> INDEX.matcher(name).matches() ? Integer.parseInt(name) : -1)
                .toArray();
    }

    public static Pointer toMember(String name) {
        return new Pointer(name);
    }

    public static Pointer parse(String pointer) {
        if (!pointer.startsWith("/")) {
            throw new IllegalArgumentException("a JSON Pointer starts with /, unlike " + Excerpt.of(pointer));
        }
        Matcher bad = BAD_ESCAPE.matcher(pointer);
        if (bad.find()) {
            throw new IllegalArgumentException(
                    "the ~ at position " + bad.end() + " of a JSON Pointer must be written as ~0");
        }
        return new Pointer(Arrays.stream(pointer.substring(1).split("/", -1))
                .map(step -> step.replace("~1", "/").replace("~0", "~").intern())
                .toArray(String[]::new));
    }

    /** A name as a JSON Pointer spells it. */
    public static String escape(String name) {
        return name.replace("~", "~0").replace("/", "~1");
    }

    public int length() {
        return names.length;
    }

    public String name(int step) {
        return names[step];
    }

    /** The step as an array index, or -1. */
    public int index(int step) {
        return indexes[step];
    }

    /** Follows the steps from this one on. */
    public @Nullable Object find(@Nullable Object json, int firstStep) {
        Object at = json;
        for (int step = firstStep; step < names.length; step++) {
            if (at instanceof Map<?, ?> members) {
                at = members.get(names[step]);
                if (at == null && !members.containsKey(names[step])) {
                    return MISSING;
                }
            } else if (at instanceof List<?> items && indexes[step] >= 0 && indexes[step] < items.size()) {
                at = items.get(indexes[step]);
            } else {
                return MISSING;
            }
        }
        return at;
    }
}
