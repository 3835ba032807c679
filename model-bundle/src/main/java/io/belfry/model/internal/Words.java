package io.belfry.model.internal;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** How options and parameters spell constants and numbers: {@code at-least-once} for {@code AT_LEAST_ONCE}. */
public final class Words {
    private Words() {}

    /** Returns a constant's word. */
    public static String of(Enum<?> constant) {
        return plain(constant.name());
    }

    /** Returns a word that was typed in any letter case, or with {@code _} for {@code -}, as the manual spells it. */
    public static String plain(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the constant for an option's word, in any letter case. */
    public static <E extends Enum<E>> E parse(Class<E> type, String option, String word) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> of(constant).equals(plain(word)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(option + " cannot be \"" + word + "\". Use one of "
                        + constants.stream().map(Words::of).collect(Collectors.joining(", ")) + "."));
    }

    /** Returns a type's name or prefix. A list would be taken for one name, and match nothing. */
    public static String oneType(String what, String typed) {
        if (typed.contains(",")) {
            throw new IllegalArgumentException(
                    what + " cannot be a list. Give one type's name, or a prefix that ends in *.");
        }
        return typed;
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
}
