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
import java.util.List;
import java.util.Map;

/** The values of one scrape. Those with the same labels make one series: their sum, or their greatest. */
final class Samples {
    private final String member;
    private final Map<Family, Map<Labels, Double>> families = new HashMap<>();

    Samples(String member) {
        this.member = member;
    }

    void add(Family family, double value, String... labels) {
        add(family, value, List.of(labels));
    }

    void add(Family family, double value, List<String> labels) {
        seriesOf(family).merge(labelsOf(family, labels), value, Double::sum);
    }

    void raise(Family family, double value, List<String> labels) {
        seriesOf(family).merge(labelsOf(family, labels), value, Double::max);
    }

    static int oneIf(boolean holds) {
        return holds ? 1 : 0;
    }

    MetricSnapshots snapshots() {
        return new MetricSnapshots(families.entrySet().stream()
                .map(each -> snapshotOf(each.getKey(), each.getValue()))
                .toList());
    }

    private Map<Labels, Double> seriesOf(Family family) {
        return families.computeIfAbsent(family, unused -> new HashMap<>());
    }

    /** Replaces what UTF-8 cannot encode. Names that differ only there would be written as duplicate series, which fails a scrape. */
    private Labels labelsOf(Family family, List<String> values) {
        List<String> encodable = values.stream()
                .map(value -> new String(value.getBytes(UTF_8), UTF_8))
                .toList();
        return Labels.of(family.labels(), encodable).add("member", member);
    }

    private static MetricSnapshot snapshotOf(Family family, Map<Labels, Double> series) {
        if (family.isCounter()) {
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
