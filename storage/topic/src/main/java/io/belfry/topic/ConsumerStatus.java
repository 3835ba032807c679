package io.belfry.topic;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** A consumer at one moment. */
record ConsumerStatus(
        String name,
        String topic,
        Instant created,
        Map<String, String> attributes,
        long visible,
        long leased,
        long bytes,
        Duration oldestAge,
        long deleted,
        long expired,
        Map<String, Long> droppedByReason,
        long deadLettered,
        Optional<TopicView.Pusher> pusher)
        implements ConsumerView {
    static ConsumerView of(TopicsState state, TopicConsumer consumer, EntryReader reading, long millisSinceStamp) {
        Backlog backlog = consumer.backlog();
        return new ConsumerStatus(
                consumer.name(),
                consumer.topic().name(),
                consumer.created(),
                AttributeRules.shown(consumer.settings()),
                backlog.visible(),
                backlog.leased(),
                backlog.bytes(),
                Duration.ofMillis(
                        backlog.isEmpty()
                                ? 0
                                : reading.ageMillis(state, consumer.topic(), backlog.keptFrom(0)) + millisSinceStamp),
                consumer.total(Total.DELETED),
                consumer.total(Total.EXPIRED),
                dropsOf(consumer::total),
                consumer.total(Total.DEAD_LETTERED),
                consumer.settings().isPushed() ? Optional.of(consumer.pusher()) : Optional.empty());
    }

    static Map<String, Long> dropsOf(ToLongFunction<Total> totals) {
        Map<String, Long> drops = new LinkedHashMap<>();
        drops.put("quota", totals.applyAsLong(Total.DROPPED_QUOTA));
        drops.put("time_to_live", totals.applyAsLong(Total.DROPPED_TIME_TO_LIVE));
        drops.put("max_retries", totals.applyAsLong(Total.DROPPED_MAX_RETRIES));
        return Collections.unmodifiableMap(drops);
    }
}
