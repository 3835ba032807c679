package io.belfry.impl.handover;

import io.belfry.impl.routing.HashRange;
import io.belfry.impl.routing.Ownership;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The share of an instance under {@code by-key} or {@code singleton}. */
final class HashedShare implements KeyShare {
    private final long number;
    private @Nullable HashRange range;

    HashedShare(long number) {
        this.number = number;
    }

    @Override
    public boolean has(Object key) {
        return contains(range, key);
    }

    @Override
    public Optional<Predicate<Object>> lose(long change, List<Ownership> ownerships) {
        HashRange before = range;
        range = intersect(before, rangeUnder(ownerships));
        return difference(before, range);
    }

    @Override
    public Optional<Predicate<Object>> gain(long change, List<Ownership> ownerships) {
        HashRange before = range;
        range = rangeUnder(ownerships);
        return difference(range, before);
    }

    @Override
    public Optional<Predicate<Object>> loseAll() {
        HashRange before = range;
        range = null;
        return difference(before, null);
    }

    private @Nullable HashRange rangeUnder(List<Ownership> ownerships) {
        HashRange common = ownerships.get(0).rangeOf(number);
        for (Ownership later : ownerships.subList(1, ownerships.size())) {
            common = intersect(common, later.rangeOf(number));
        }
        return common;
    }

    private static @Nullable HashRange intersect(@Nullable HashRange one, @Nullable HashRange other) {
        return one == null || other == null ? null : one.intersect(other);
    }

    private static Optional<Predicate<Object>> difference(@Nullable HashRange more, @Nullable HashRange less) {
        return more == null || (less != null && less.containsAll(more))
                ? Optional.empty()
                : Optional.of(key -> contains(more, key) && !contains(less, key));
    }

    private static boolean contains(@Nullable HashRange range, Object key) {
        return range != null && range.contains((Long) key);
    }
}
