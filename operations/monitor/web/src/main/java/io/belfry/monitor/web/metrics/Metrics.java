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
        var text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, samples.snapshots());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }
}
