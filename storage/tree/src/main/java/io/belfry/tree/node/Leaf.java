package io.belfry.tree.node;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Any JSON value but an object. */
final class Leaf implements TreeNode {
    private final @Nullable Object value;
    private final long revision;
    private final long weight;

    Leaf(@Nullable Object value, long revision) {
        this.revision = revision;
        this.weight = Weight.LEAF + Weight.of(value);
        this.value = LongTexts.split(value, weight);
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public long revision() {
        return revision;
    }

    @Override
    public @Nullable Object json() {
        return LongTexts.join(value);
    }

    /** Whether a value is the same JSON, whichever class holds a whole number. */
    boolean holds(@Nullable Object other) {
        return same(json(), other);
    }

    private static boolean same(@Nullable Object one, @Nullable Object other) {
        if (isWhole(one) && isWhole(other)) {
            return String.valueOf(one).equals(String.valueOf(other));
        }
        if (one instanceof List<?> items && other instanceof List<?> others) {
            return items.size() == others.size()
                    && IntStream.range(0, items.size()).allMatch(i -> same(items.get(i), others.get(i)));
        }
        if (one instanceof Map<?, ?> members && other instanceof Map<?, ?> others) {
            return members.keySet().equals(others.keySet())
                    && members.keySet().stream().allMatch(name -> same(members.get(name), others.get(name)));
        }
        return Objects.equals(one, other);
    }

    private static boolean isWhole(@Nullable Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }
}
