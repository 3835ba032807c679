package io.belfry.monitor.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The values of one scrape. Those with the same labels make one series: their sum, or their greatest. */
final class Samples {
    /** One metric. Its name ends in {@code _total} exactly if it is a counter. */
    private record Family(String name, String help) {}

    /** Takes the values that have the same labels. The metrics' names get the prefix {@code belfry_}. */
    final class Row {
        private final Labels labels;

        private Row(Labels labels) {
            this.labels = labels;
        }

        void add(String name, long value, String help) {
            seriesOf(name, help).merge(labels, (double) value, Double::sum);
        }

        void flag(String name, boolean holds, String help) {
            add(name, holds ? 1 : 0, help);
        }

        void raise(String name, double value, String help) {
            seriesOf(name, help).merge(labels, value, Double::max);
        }
    }

    private final String member;
    private final Map<Family, Map<Labels, Double>> families = new HashMap<>();

    Samples(String member) {
        this.member = member;
    }

    /** Takes each label's name and then its value. Every row also has the label {@code member}. */
    Row row(String... labels) {
        // Replaces what UTF-8 cannot encode. Names that differ only there would be duplicate series, which fails a
        // scrape.
        String[] encodable = Stream.of(labels)
                .map(text -> new String(text.getBytes(UTF_8), UTF_8))
                .toArray(String[]::new);
        return new Row(Labels.of(encodable).add("member", member));
    }

    MetricSnapshots snapshots() {
        return new MetricSnapshots(families.entrySet().stream()
                .map(each -> snapshotOf(each.getKey(), each.getValue()))
                .toList());
    }

    private Map<Labels, Double> seriesOf(String name, String help) {
        return families.computeIfAbsent(new Family("belfry_" + name, help), unused -> new HashMap<>());
    }

    private static MetricSnapshot snapshotOf(Family family, Map<Labels, Double> series) {
        if (family.name().endsWith("_total")) {
            CounterSnapshot.Builder counter = CounterSnapshot.builder()
                    .name(family.name().replaceFirst("_total$", ""))
                    .help(family.help());
            series.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
            return counter.build();
        }
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(family.name()).help(family.help());
        series.forEach((labels, value) -> gauge.dataPoint(
                GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
        return gauge.build();
    }
}
