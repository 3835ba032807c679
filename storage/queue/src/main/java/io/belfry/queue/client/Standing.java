package io.belfry.queue.client;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicView;
import io.belfry.queue.fifo.Fifo;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Topic;
import io.belfry.queue.state.TopicSettings;
import io.belfry.queue.state.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topic at one moment. */
record Standing(
        String name,
        Instant created,
        Map<String, String> attributes,
        int maxPartSize,
        int maxEntrySize,
        Duration visibilityTimeout,
        Duration retentionPeriod,
        List<TopicView.Binding> bindings,
        long visible,
        long leased,
        long bytes,
        Duration oldestAge,
        long pushed,
        long deleted,
        long expired,
        Map<String, Long> droppedByReason,
        long deadLettered,
        long rejected,
        Optional<TopicView.Pusher> pusher,
        List<String> problems)
        implements TopicView {

    static TopicView of(QueueState state, Topic topic, Reading reading, PushDesk desk, long millisSinceStamp) {
        TopicSettings settings = topic.settings();
        Fifo fifo = topic.fifo();
        long age = fifo.isEmpty() ? 0 : reading.ageMillis(state, topic, fifo.from(0)) + millisSinceStamp;
        List<String> problems = new ArrayList<>();
        reading.problem(topic).ifPresent(problems::add);
        if (settings.rejects() && fifo.bytes() >= settings.quotaBytes() / 5 * 4) {
            problems.add("It holds " + 100 * fifo.bytes() / settings.quotaBytes() + "% of its quota of "
                    + settings.quotaBytes() + " bytes, at which it rejects. Consume its entries, or raise "
                    + TopicAttributes.QUOTA_BYTES + ".");
        }
        if (settings.isPushed()) {
            desk.problem().ifPresent(problems::add);
        }
        if (!settings.deadLetterTopic().isEmpty() && state.find(settings.deadLetterTopic()) == null) {
            problems.add("Its dead-letter topic " + settings.deadLetterTopic()
                    + " has been deleted. Create it again, or clear " + TopicAttributes.DEAD_LETTER_TOPIC + ".");
        }
        return new Standing(
                topic.name(),
                topic.created(),
                Attributes.shown(settings),
                settings.maxPartSize(),
                settings.maxEntrySize(),
                Duration.ofMillis(settings.visibilityMillis()),
                Duration.ofMillis(settings.retentionMillis()),
                List.copyOf(topic.bindings()),
                fifo.visible(),
                fifo.leased(),
                fifo.bytes(),
                Duration.ofMillis(age),
                topic.total(Total.PUSHED),
                topic.total(Total.DELETED),
                topic.total(Total.EXPIRED),
                dropsOf(topic),
                topic.total(Total.DEAD_LETTERED),
                topic.total(Total.REJECTED),
                settings.isPushed() ? Optional.of(topic.pusher()) : Optional.empty(),
                List.copyOf(problems));
    }

    static Map<String, Long> dropsOf(Topic topic) {
        Map<String, Long> drops = new LinkedHashMap<>();
        drops.put("quota", topic.total(Total.DROPPED_QUOTA));
        drops.put("time_to_live", topic.total(Total.DROPPED_TIME_TO_LIVE));
        drops.put("max_retries", topic.total(Total.DROPPED_MAX_RETRIES));
        return Collections.unmodifiableMap(drops);
    }

    @Override
    public long dropped() {
        return droppedByReason.values().stream().mapToLong(Long::longValue).sum();
    }
}
