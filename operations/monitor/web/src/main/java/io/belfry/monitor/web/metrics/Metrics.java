package io.belfry.monitor.web.metrics;

import io.belfry.monitor.internal.Observation;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One member's metrics, in Prometheus's text format. Safe for any thread. */
public final class Metrics {
    public static final String TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final GroupMetrics groups = new GroupMetrics();
    private final TopicMetrics topics = new TopicMetrics();

    public synchronized byte[] scrape(Observation seen) {
        Samples samples = new Samples(seen.member());
        MemberMetrics.collect(seen, samples);
        groups.collect(seen, samples);
        topics.collect(seen.topics(), samples);
        seen.connectorCounters()
                .forEach(
                        types -> types.forEach(
                                (type, outcomes) -> outcomes.forEach(
                                        (outcome, count) -> samples.row("type", type, "outcome", outcome)
                                                .add(
                                                        "connector_events_total",
                                                        count,
                                                        "Events that a connector, such as the bridge to MD-SAL, has carried or lost."))));
        var text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, samples.snapshots());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }
}
