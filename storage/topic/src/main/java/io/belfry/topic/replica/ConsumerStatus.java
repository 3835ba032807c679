package io.belfry.topic.replica;

import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A consumer at one moment. */
public record ConsumerStatus(
        String name,
        String topic,
        Instant created,
        Map<String, String> attributes,
        long visible,
        long leased,
        long delayed,
        long bytes,
        Duration oldestAge,
        long deleted,
        long expired,
        Map<String, Long> droppedByReason,
        long deadLettered,
        Optional<TopicView.Pusher> pusher)
        implements ConsumerView {
    /** The pusher's states, from good to bad. */
    private static final List<String> STATES = List.of("pushing", "starting", "retrying", "blocked");

    static final StoredForm<ConsumerView> FORM = ViewForms.as(
            StoredForm.fields(
                    ConsumerStatus.class,
                    TEXT,
                    TEXT,
                    ViewForms.INSTANT,
                    ViewForms.ATTRIBUTES,
                    LONG,
                    LONG,
                    LONG,
                    LONG,
                    ViewForms.DURATION,
                    LONG,
                    LONG,
                    ViewForms.COUNTS,
                    LONG,
                    ViewForms.PUSHER),
            ConsumerStatus.class);

    /** One view of a consumer's partitions. */
    public static ConsumerView sum(List<ConsumerView> parts) {
        ConsumerView first = parts.get(0);
        return parts.size() == 1
                ? first
                : new ConsumerStatus(
                        first.name(),
                        first.topic(),
                        first.created(),
                        first.attributes(),
                        sum(parts, ConsumerView::visible),
                        sum(parts, ConsumerView::leased),
                        sum(parts, ConsumerView::delayed),
                        sum(parts, ConsumerView::bytes),
                        parts.stream()
                                .map(ConsumerView::oldestAge)
                                .max(Comparator.naturalOrder())
                                .orElseThrow(),
                        sum(parts, ConsumerView::deleted),
                        sum(parts, ConsumerView::expired),
                        sumByReason(parts.stream().map(ConsumerView::droppedByReason)),
                        sum(parts, ConsumerView::deadLettered),
                        parts.stream()
                                .flatMap(part -> part.pusher().stream())
                                .max(Comparator.comparingInt(pusher -> STATES.indexOf(pusher.state()))));
    }

    static <T> long sum(List<T> parts, ToLongFunction<T> figure) {
        return parts.stream().mapToLong(figure).sum();
    }

    static Map<String, Long> sumByReason(Stream<Map<String, Long>> parts) {
        Map<String, Long> sums = new LinkedHashMap<>();
        parts.forEach(part -> part.forEach((reason, count) -> sums.merge(reason, count, Long::sum)));
        return Collections.unmodifiableMap(sums);
    }

    static ConsumerView of(TopicsState state, TopicConsumer consumer, EntryReader reading, long millisSinceStamp) {
        Backlog backlog = consumer.backlog();
        return new ConsumerStatus(
                consumer.name(),
                consumer.topic().name(),
                consumer.created(),
                AttributeRules.shown(consumer.settings()),
                consumer.visible(),
                consumer.hidden(),
                consumer.delayed(),
                backlog.bytes(),
                Duration.ofMillis(
                        backlog.isEmpty()
                                ? 0
                                : reading.ageMillis(state, consumer.topic(), backlog.keptFrom(0)) + millisSinceStamp),
                consumer.total(Total.DELETED),
                consumer.total(Total.EXPIRED),
                dropsOf(consumer::total),
                consumer.total(Total.DEAD_LETTERED),
                consumer.settings().isPushed() && consumer.topic().isHeld()
                        ? Optional.of(consumer.pusher())
                        : Optional.empty());
    }

    static Map<String, Long> dropsOf(ToLongFunction<Total> totals) {
        Map<String, Long> drops = new LinkedHashMap<>();
        drops.put("quota", totals.applyAsLong(Total.DROPPED_QUOTA));
        drops.put("time_to_live", totals.applyAsLong(Total.DROPPED_TIME_TO_LIVE));
        drops.put("max_retries", totals.applyAsLong(Total.DROPPED_MAX_RETRIES));
        return Collections.unmodifiableMap(drops);
    }
}
