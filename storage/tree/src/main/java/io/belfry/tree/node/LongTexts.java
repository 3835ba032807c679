package io.belfry.tree.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value's long strings in pieces. G1 gives whole regions to an array of half a MiB or more, so in one piece they
 * would take up to twice their {@link Weight}.
 */
final class LongTexts {
    private static final int LONG_WEIGHT = 500_000;
    private static final int PIECE_CHARS = 1 << 15;

    private record Pieces(List<String> pieces) {}

    /** A value that holds {@link Pieces}. */
    private record Split(@Nullable Object value) {}

    private LongTexts() {}

    /** Returns the value itself if it has no long string, or else something that only {@link #join} can read. */
    static @Nullable Object split(@Nullable Object value, long weight) {
        return weight >= LONG_WEIGHT && hasLongText(value) ? new Split(map(value, LongTexts::cut)) : value;
    }

    static @Nullable Object join(@Nullable Object kept) {
        return kept instanceof Split split
                ? map(split.value(), each -> each instanceof Pieces text ? String.join("", text.pieces()) : each)
                : kept;
    }

    private static boolean hasLongText(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.stream().anyMatch(LongTexts::hasLongText);
        }
        if (value instanceof Map<?, ?> members) {
            return members.values().stream().anyMatch(LongTexts::hasLongText);
        }
        return value instanceof String && Weight.of(value) >= LONG_WEIGHT;
    }

    private static Object cut(Object scalar) {
        if (!(scalar instanceof String text) || !hasLongText(text)) {
            return scalar;
        }
        List<String> pieces = new ArrayList<>();
        for (int from = 0; from < text.length(); from += PIECE_CHARS) {
            pieces.add(text.substring(from, Math.min(text.length(), from + PIECE_CHARS)));
        }
        return new Pieces(pieces);
    }

    /** A copy in which all but arrays, objects and nulls have been replaced. */
    private static @Nullable Object map(@Nullable Object value, UnaryOperator<Object> change) {
        if (value instanceof List<?> items) {
            List<@Nullable Object> copy = new ArrayList<>(items.size());
            items.forEach(item -> copy.add(map(item, change)));
            return Collections.unmodifiableList(copy);
        }
        if (value instanceof Map<?, ?> members) {
            Map<String, @Nullable Object> copy = new LinkedHashMap<>();
            members.forEach((name, member) -> copy.put(String.valueOf(name), map(member, change)));
            return Collections.unmodifiableMap(copy);
        }
        return value == null ? null : change.apply(value);
    }
}
