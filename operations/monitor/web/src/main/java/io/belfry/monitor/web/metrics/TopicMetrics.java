package io.belfry.monitor.web.metrics;

import static io.belfry.monitor.web.metrics.Samples.oneIf;

import io.belfry.api.queue.TopicView;
import io.belfry.monitor.internal.HealthDiagnosis;
import io.belfry.monitor.internal.Observation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;

/** The topics. They are replicated, so every member gives the same figures, and none while it cannot read them. */
final class TopicMetrics {
    private static final Family UNNAMED = Family.of("topics_unnamed", "Topics that are summed as (other)");
    private static final Family VISIBLE = of("visible", "Entries that can be listed now");
    private static final Family LEASED = of("leased", "Entries that a consumer holds");
    private static final Family BYTES = of("bytes", "What the entries take on each member's disk");
    private static final Family AGE = of("oldest_age_seconds", "The age of the oldest entry");
    private static final Family FAILING = of("push_failing", "1 while its pusher retries or is blocked");
    private static final Family PUSHED = of("pushed_total", "Entries appended");
    private static final Family DELETED = of("deleted_total", "Entries that were consumed or purged");
    private static final Family DEAD = of("dead_lettered_total", "Entries that went to the dead-letter topic");
    private static final Family REJECTED = of("rejected_total", "Messages refused as too large or over the quota");
    private static final Family DROPPED =
            Family.of("topic_dropped_total", "Entries that nobody got", "topic", "reason");

    private final SeriesLimiter seats = new SeriesLimiter(SeriesLimiter.OTHER);

    void collect(Observation.Topics topics, Samples samples) {
        if (topics.state() != Observation.Topics.State.READ) {
            return;
        }
        samples.add(
                UNNAMED,
                seats.begin(topics.all().stream()
                        .map(topic -> List.of(topic.name()))
                        .collect(Collectors.toCollection(LinkedHashSet::new))));
        topics.all().forEach(topic -> collect(topic, samples));
        seats.end(samples);
    }

    private void collect(TopicView topic, Samples samples) {
        List<String> seat = seats.seatOf(List.of(topic.name()));
        samples.add(VISIBLE, (double) topic.visible(), seat);
        samples.add(LEASED, (double) topic.leased(), seat);
        samples.add(BYTES, (double) topic.bytes(), seat);
        samples.raise(AGE, (double) topic.oldestAge().toMillis() / 1000, seat);
        samples.add(FAILING, oneIf(HealthDiagnosis.isPushFailing(topic)), seat);
        // One that was deleted and made again between two scrapes counts from nothing.
        String id = topic.name() + " " + topic.created();
        seats.count(PUSHED, seat, id, topic.pushed());
        seats.count(DELETED, seat, id, topic.deleted());
        seats.count(DEAD, seat, id, topic.deadLettered());
        seats.count(REJECTED, seat, id, topic.rejected());
        seats.count(DROPPED, seat, id, topic.expired(), "expired");
        topic.droppedByReason().forEach((reason, count) -> seats.count(DROPPED, seat, id, count, reason));
    }

    private static Family of(String name, String help) {
        return Family.of("topic_" + name, help, "topic");
    }
}
