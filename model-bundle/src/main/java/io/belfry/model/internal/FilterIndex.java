package io.belfry.model.internal;

import static java.util.Objects.requireNonNull;

import io.belfry.model.filter.Clause;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows many filters to those that an event may pass, by the plain text that their patterns start with. So ten thousand
 * filters that each name one switch cost about as much as one. Immutable.
 */
public final class FilterIndex {
    private static final int[] NONE = {};

    private record Entry(Clause.Subject subject, String text, boolean whole) {
        static Entry of(Clause clause) {
            return new Entry(clause.subject(), clause.certainStart(), clause.isWholeText());
        }
    }

    /** The index of the filters that are looked up by the same field of an event. */
    private static final class Shelf {
        final Clause reader;
        final Map<String, int[]> byWhole = new HashMap<>();
        final Map<String, int[]> byStart = new HashMap<>();
        int[] startLengths = NONE;

        Shelf(Clause reader) {
            this.reader = reader;
        }

        int[] find(String text) {
            int[] found = byWhole.getOrDefault(text, NONE);
            if (text.endsWith("\n")) {
                found = union(found, byWhole.getOrDefault(text.substring(0, text.length() - 1), NONE));
            }
            for (int i = 0; i < startLengths.length && startLengths[i] <= text.length(); i++) {
                found = union(found, byStart.getOrDefault(text.substring(0, startLengths[i]), NONE));
            }
            return found;
        }
    }

    private final int[] unindexed;
    private final Shelf[] shelves;

    /** Indexes each filter under its least common literal prefix. A null filter passes everything. */
    public FilterIndex(List<@Nullable CompiledFilter> filters) {
        Map<Entry, Integer> uses = new HashMap<>();
        filters.forEach(filter -> telling(filter).forEach(clause -> uses.merge(Entry.of(clause), 1, Integer::sum)));
        Map<Clause.Subject, Shelf> bySubject = new LinkedHashMap<>();
        Map<Entry, IntStream.Builder> places = new HashMap<>();
        IntStream.Builder others = IntStream.builder();
        for (int place = 0; place < filters.size(); place++) {
            Clause rarest = telling(filters.get(place))
                    .min(Comparator.comparingInt(clause -> uses.getOrDefault(Entry.of(clause), 0)))
                    .orElse(null);
            if (rarest == null) {
                others.add(place);
            } else {
                bySubject.computeIfAbsent(rarest.subject(), unused -> new Shelf(rarest));
                places.computeIfAbsent(Entry.of(rarest), unused -> IntStream.builder())
                        .add(place);
            }
        }
        places.forEach((entry, found) -> {
            Shelf shelf = requireNonNull(bySubject.get(entry.subject()));
            (entry.whole() ? shelf.byWhole : shelf.byStart)
                    .put(entry.text(), found.build().toArray());
        });
        unindexed = others.build().toArray();
        shelves = bySubject.values().toArray(Shelf[]::new);
        for (Shelf shelf : shelves) {
            shelf.startLengths = shelf.byStart.keySet().stream()
                    .mapToInt(String::length)
                    .distinct()
                    .sorted()
                    .toArray();
        }
    }

    /** The ascending indexes of all filters that the event passes, and perhaps of others. The array must not be changed. */
    public int[] candidates(BrokerEvent event) {
        int[] found = unindexed;
        for (Shelf shelf : shelves) {
            String text = CompiledFilter.textFor(shelf.reader, event);
            if (text != null) {
                found = union(found, shelf.find(text));
            }
        }
        return found;
    }

    private static Stream<Clause> telling(@Nullable CompiledFilter filter) {
        return filter == null
                ? Stream.empty()
                : filter.clauses().filter(clause -> !clause.certainStart().isEmpty());
    }

    /** Merges two ascending arrays that have no element in common. */
    private static int[] union(int[] one, int[] other) {
        if (one.length == 0 || other.length == 0) {
            return one.length == 0 ? other : one;
        }
        int[] both = new int[one.length + other.length];
        for (int i = 0, j = 0; i + j < both.length; ) {
            int place = i + j;
            both[place] = j == other.length || (i < one.length && one[i] < other[j]) ? one[i++] : other[j++];
        }
        return both;
    }
}
