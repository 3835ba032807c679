package io.belfry.monitor.web.metrics;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Bounds the series of things that users name. The first to be seen keep their own labels for as long as they exist,
 * and the rest share one set. A counter is summed by its sources' increases, since a plain sum would fall when one
 * of them goes, and Prometheus would count all the rest anew.
 */
final class SeriesLimiter {
    static final int MAX_SEATS = 200;

    /** No topic can have this name, and no group has it with an empty type. */
    static final String OTHER = "(other)";

    private record Series(String name, String help, List<String> seat, List<String> moreLabels) {}

    private record Source(String id, String name, List<String> moreLabels) {}

    /** Takes the totals of one subscription or topic. */
    interface Totals {
        void count(String name, long total, String help, String... moreLabels);
    }

    private final List<String> shared;
    private final Set<List<String>> seated = new HashSet<>();
    private final Map<Series, Long> totals = new HashMap<>();
    private Map<Source, Long> before = Map.of();
    private Map<Source, Long> now = new HashMap<>();

    /** Takes the labels that everything beyond the limit shares. All labels are as for {@link Samples#row}. */
    SeriesLimiter(String... shared) {
        this.shared = List.of(shared);
    }

    /** Begins a scrape with the labels of all that exist, and returns how many are beyond the limit and share one series. */
    int begin(Stream<List<String>> all) {
        Set<List<String>> present = all.collect(Collectors.toCollection(LinkedHashSet::new));
        seated.retainAll(present);
        for (List<String> labels : present) {
            if (seated.size() < MAX_SEATS) {
                seated.add(labels);
            }
        }
        totals.keySet()
                .removeIf(series ->
                        !seated.contains(series.seat()) && !series.seat().equals(shared));
        before = now;
        now = new HashMap<>();
        return present.size() - seated.size();
    }

    List<String> seatOf(List<String> labels) {
        return seated.contains(labels) ? labels : shared;
    }

    Totals totalsOf(String id, List<String> seat) {
        return (name, total, help, moreLabels) -> {
            Source source = new Source(id, name, List.of(moreLabels));
            long last = before.getOrDefault(source, 0L);
            // Of two scrapes at once, the one with the older figures may come second.
            now.put(source, Math.max(last, total));
            totals.merge(new Series(name, help, seat, source.moreLabels()), Math.max(0, total - last), Long::sum);
        };
    }

    void end(Samples samples) {
        totals.forEach((series, total) -> {
            Stream<String> labels = Stream.concat(series.seat().stream(), series.moreLabels().stream());
            samples.row(labels.toArray(String[]::new)).add(series.name(), total, series.help());
        });
    }
}
