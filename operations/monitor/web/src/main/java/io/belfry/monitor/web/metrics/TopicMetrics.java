package io.belfry.monitor.web.metrics;

import io.belfry.api.queue.TopicView;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.List;
import java.util.function.BiConsumer;

/** The topics. They are replicated, so every member gives the same figures, and none while it cannot read them. */
final class TopicMetrics {
    private final SeriesLimiter seats = new SeriesLimiter("topic", SeriesLimiter.OTHER);

    void collect(Observation.Topics topics, Samples samples) {
        if (topics.state() != Observation.Topics.State.READ) {
            return;
        }
        int unnamed = seats.begin(topics.all().stream().map(topic -> List.of("topic", topic.name())));
        samples.row().add("topics_unnamed", unnamed, "Topics that are summed as (other)");
        topics.all().forEach(topic -> collect(topic, samples));
        seats.end(samples);
    }

    private void collect(TopicView topic, Samples samples) {
        List<String> seat = seats.seatOf(List.of("topic", topic.name()));
        Samples.Row row = samples.row(seat.toArray(String[]::new));
        row.add("topic_visible", topic.visible(), "Entries that can be listed now");
        row.add("topic_leased", topic.leased(), "Entries that a consumer holds");
        row.add("topic_bytes", topic.bytes(), "What the entries take on each member's disk");
        row.raise("topic_oldest_age_seconds", topic.oldestAge().toMillis() / 1000.0, "The age of the oldest entry");
        row.flag(
                "topic_push_failing", HealthDiagnosis.isPushFailing(topic), "1 while its pusher retries or is blocked");
        // One that was deleted and made again between two scrapes counts from nothing.
        SeriesLimiter.Totals totals = seats.totalsOf(topic.name() + " " + topic.created(), seat);
        totals.count("topic_pushed_total", topic.pushed(), "Entries appended");
        totals.count("topic_deleted_total", topic.deleted(), "Entries that were consumed or purged");
        totals.count("topic_dead_lettered_total", topic.deadLettered(), "Entries that went to the dead-letter topic");
        totals.count("topic_rejected_total", topic.rejected(), "Messages refused as too large or over the quota");
        BiConsumer<String, Long> dropped = (reason, count) ->
                totals.count("topic_dropped_total", count, "Entries that nobody got", "reason", reason);
        dropped.accept("expired", topic.expired());
        topic.droppedByReason().forEach(dropped);
    }
}
