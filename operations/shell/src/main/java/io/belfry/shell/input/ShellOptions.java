package io.belfry.shell.input;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads options whose text the shell may have taken apart. */
public final class ShellOptions {
    private ShellOptions() {}

    /** Returns an option's text, unless the shell has made a list, a map or a file's name of it. */
    public static String whole(String option, Object value) {
        if (!(value instanceof CharSequence || value instanceof Number || value instanceof Boolean)) {
            throw new IllegalArgumentException("The shell took the value of " + option
                    + " apart, since it was not quoted. Put it in single quotes.");
        }
        return value.toString();
    }

    /** Returns the {@code KEY=VALUE}s of a repeated option. An error repeats no value, which may hold a password. */
    public static Map<String, String> pairs(String option, List<Object> values) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (Object value : values) {
            String pair = whole(option, value);
            int sign = pair.indexOf('=');
            if (sign < 1) {
                throw new IllegalArgumentException(
                        option + " needs KEY=VALUE, as one word. Put it in single quotes if it has spaces.");
            }
            String key = pair.substring(0, sign);
            if (pairs.put(key, pair.substring(sign + 1)) != null) {
                throw new IllegalArgumentException(option + " gives " + key + " twice. Keep one.");
            }
        }
        return pairs;
    }
}
