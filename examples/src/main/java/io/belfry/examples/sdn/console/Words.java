package io.belfry.examples.sdn.console;

import java.util.List;
import java.util.Locale;

/** Karaf's own conversion takes a constant only in capitals. */
final class Words {
    private Words() {}

    static <E extends Enum<E>> E parse(Class<E> type, String word) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> constant.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + word + "\" is not one of " + constants.toString().toLowerCase(Locale.ROOT) + "."));
    }
}
