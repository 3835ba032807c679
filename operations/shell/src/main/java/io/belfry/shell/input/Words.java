package io.belfry.shell.input;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The console's spelling of constants and numbers: {@code at-least-once} for {@code AT_LEAST_ONCE}. */
public final class Words {
    private Words() {}

    /** Returns a constant's console word. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the constant for an option's word, in any letter case. */
    public static <E extends Enum<E>> E parse(Class<E> type, String option, String word) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> of(constant).equalsIgnoreCase(word.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(option + " cannot be \"" + word + "\". Use one of "
                        + constants.stream().map(Words::of).collect(Collectors.joining(", ")) + "."));
    }

    /** Returns an option's value as a whole number of at least one. */
    public static int positive(String option, String digits) {
        return positive(option, digits, Integer.MAX_VALUE);
    }

    /** The same, with a limit. */
    public static int positive(String option, String digits, int max) {
        long value = digits.matches("[0-9]{1,10}") ? Long.parseLong(digits) : 0;
        if (value < 1 || value > max) {
            throw new IllegalArgumentException(
                    option + " cannot be \"" + digits + "\". Use a whole number from 1 to " + max + ".");
        }
        return (int) value;
    }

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
