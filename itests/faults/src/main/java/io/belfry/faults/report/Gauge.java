package io.belfry.faults.report;

import io.belfry.testkit.internal.history.RunFact.Weighed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A resource that must not grow during a soak. The first third of the samples is warm-up. The last third's median may exceed
 * the second's by the slack. A third holds 33 reinstalls and 8 restarts of a peer, so leaking one thread or file in each
 * exceeds the slack.
 */
public enum Gauge {
    HEAP("Heap after a full collection", 1 << 20),
    THREADS("Threads", 6),
    FILES("File handles", 6),
    LOADERS("Class loaders", 3),
    DISK("Disk", 1 << 20);

    private final String label;
    private final long slack;

    Gauge(String label, long slack) {
        this.label = label;
        this.slack = slack;
    }

    /** The medians of each host's thirds. */
    public static String table(Map<String, Map<Gauge, List<Long>>> samples) {
        List<List<String>> rows = new ArrayList<>();
        samples.forEach((host, gauges) -> gauges.forEach((gauge, values) -> rows.add(List.of(
                gauge.label + " on " + host,
                gauge.show(third(values, 0)),
                gauge.show(third(values, 1)),
                gauge.show(third(values, 2)),
                gauge.show(gauge.slack)))));
        return MarkdownTable.of(List.of("Median", "First third", "Second", "Last", "May grow by"), rows);
    }

    public String label() {
        return label;
    }

    public long of(Weighed weighed, long diskBytes) {
        return switch (this) {
            case HEAP -> weighed.heapBytes();
            case THREADS -> weighed.threads();
            case FILES -> weighed.files();
            case LOADERS -> weighed.classLoaders();
            case DISK -> diskBytes;
        };
    }

    public boolean isFlat(List<Long> samples) {
        return third(samples, 2) - third(samples, 1) <= slack;
    }

    public String show(long value) {
        return this == HEAP || this == DISK
                ? String.format(Locale.ROOT, "%.1f MiB", value / (double) (1 << 20))
                : Long.toString(value);
    }

    private static long third(List<Long> samples, int which) {
        return MarkdownTable.median(samples.subList(samples.size() * which / 3, samples.size() * (which + 1) / 3));
    }
}
