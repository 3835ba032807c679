package io.belfry.model.filter;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of code points. Immutable. */
final class CharacterSet {
    private static final int END = Character.MAX_CODE_POINT + 1;

    static final CharacterSet NONE = new CharacterSet();
    static final CharacterSet ALL = NONE.complement();

    /** Ascending code points at which membership flips, starting outside. */
    private final int[] edges;

    private CharacterSet(int... edges) {
        this.edges = edges;
    }

    static CharacterSet of(int codePoint) {
        return range(codePoint, codePoint);
    }

    static CharacterSet range(int first, int last) {
        return last + 1 == END ? new CharacterSet(first) : new CharacterSet(first, last + 1);
    }

    static CharacterSet where(IntPredicate member) {
        return where(IntStream.range(0, END), member);
    }

    /** Membership must not change between one candidate and the next. */
    private static CharacterSet where(IntStream candidates, IntPredicate member) {
        IntStream.Builder edges = IntStream.builder();
        boolean[] inside = {false};
        candidates.forEachOrdered(c -> {
            if (member.test(c) != inside[0]) {
                inside[0] = !inside[0];
                edges.add(c);
            }
        });
        return new CharacterSet(edges.build().toArray());
    }

    boolean contains(int codePoint) {
        int found = Arrays.binarySearch(edges, codePoint);
        return (found >= 0 ? found + 1 : -found - 1) % 2 == 1;
    }

    IntStream edges() {
        return Arrays.stream(edges);
    }

    CharacterSet union(CharacterSet other) {
        return where(IntStream.concat(edges(), other.edges()).sorted(), c -> contains(c) || other.contains(c));
    }

    CharacterSet complement() {
        return where(IntStream.concat(IntStream.of(0), edges()), c -> !contains(c));
    }

    /** With every character that differs from a member only in case. */
    CharacterSet inAnyCase() {
        BitSet added = new BitSet();
        for (int[] cases : Cases.GROUPS) {
            for (int c : cases) {
                if (contains(c)) {
                    Arrays.stream(cases).forEach(added::set);
                    break;
                }
            }
        }
        return union(where(added.stream().flatMap(c -> IntStream.of(c, c + 1)), added::get));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CharacterSet that && Arrays.equals(edges, that.edges);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(edges);
    }

    private static final class Cases {
        /** No letter with a case lies beyond the second plane. */
        private static final int LIMIT = 0x20000;

        static final List<int[]> GROUPS = IntStream.range(0, LIMIT)
                .filter(c -> fold(c) != c)
                .boxed()
                .collect(Collectors.groupingBy(Cases::fold))
                .entrySet()
                .stream()
                .map(group -> Stream.concat(Stream.of(group.getKey()), group.getValue().stream())
                        .mapToInt(c -> c)
                        .toArray())
                .toList();

        private static int fold(int c) {
            return Character.toLowerCase(Character.toUpperCase(c));
        }
    }
}
