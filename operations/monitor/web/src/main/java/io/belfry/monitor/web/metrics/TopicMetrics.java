package io.belfry.monitor.web.metrics;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.List;
import java.util.function.BiConsumer;

/** The topics and their consumers. They are replicated, so every member gives the same figures, and none while it cannot read them. */
final class TopicMetrics {
    private final SeriesLimiter seats = new SeriesLimiter("topic", SeriesLimiter.OTHER);
    private final SeriesLimiter consumerSeats =
            new SeriesLimiter("topic", SeriesLimiter.OTHER, "consumer", SeriesLimiter.OTHER);

    void collect(Observation.Topics topics, Samples samples) {
        if (topics.state() != Observation.Topics.State.READ) {
            return;
        }
        int unnamed = seats.begin(topics.all().stream().map(topic -> List.of("topic", topic.name())));
        samples.row().add("topics_unnamed", unnamed, "Topics that are summed as (other)");
        topics.all().forEach(topic -> collect(topic, samples));
        seats.end(samples);
        List<ConsumerView> consumers = topics.all().stream()
                .flatMap(topic -> topic.consumers().stream())
                .toList();
        samples.row()
                .add(
                        "consumers_unnamed",
                        consumerSeats.begin(consumers.stream().map(TopicMetrics::labelsOf)),
                        "Consumers that are summed as (other)");
        topics.all()
                .forEach(topic ->
                        topic.consumers().forEach(consumer -> collect(consumer, topic.isAvailable(), samples)));
        consumerSeats.end(samples);
    }

    private static List<String> labelsOf(ConsumerView consumer) {
        return List.of("topic", consumer.topic(), "consumer", consumer.name());
    }

    private void collect(ConsumerView consumer, boolean available, Samples samples) {
        List<String> seat = consumerSeats.seatOf(labelsOf(consumer));
        if (available) {
            Samples.Row row = samples.row(seat.toArray(String[]::new));
            row.add("consumer_lag", consumer.lag(), "Entries that it has yet to delete");
            row.add("consumer_leased", consumer.leased(), "Those of them that a reader holds, or that are delayed");
            row.add("consumer_delayed", consumer.delayed(), "Those of them that wait for a delay to end");
            row.add("consumer_bytes", consumer.bytes(), "What they take of the topic's quota");
            row.raise("consumer_oldest_age_seconds", consumer.oldestAge().toMillis() / 1000.0, "The age of the oldest");
        }
        SeriesLimiter.Totals totals = consumerSeats.totalsOf(consumer.name() + " " + consumer.created(), seat);
        totals.count("consumer_deleted_total", consumer.deleted(), "Entries that it has consumed or purged");
        totals.count(
                "consumer_dead_lettered_total", consumer.deadLettered(), "Entries that went to its dead-letter topic");
        totals.count(
                "consumer_dropped_total",
                consumer.dropped() + consumer.expired(),
                "Entries that expired or were dropped before it had them");
    }

    private void collect(TopicView topic, Samples samples) {
        List<String> seat = seats.seatOf(List.of("topic", topic.name()));
        // Its counters keep their last values meanwhile.
        if (topic.isAvailable()) {
            Samples.Row row = samples.row(seat.toArray(String[]::new));
            row.add("topic_visible", topic.visible(), "Entries that can be listed now");
            row.add("topic_leased", topic.leased(), "Entries that a consumer holds");
            row.add("topic_bytes", topic.bytes(), "What the entries take, on one replica of each partition");
            row.raise("topic_oldest_age_seconds", topic.oldestAge().toMillis() / 1000.0, "The age of the oldest entry");
            row.flag(
                    "topic_push_failing",
                    HealthDiagnosis.isPushFailing(topic),
                    "1 while a pusher of its consumers retries or is blocked");
        }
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
