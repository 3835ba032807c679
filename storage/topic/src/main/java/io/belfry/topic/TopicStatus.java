package io.belfry.topic;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicView;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.consumer.TopicConsumer;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topic at one moment. */
record TopicStatus(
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

    static TopicView of(TopicsState state, Topic topic, EntryReader reading, PushSource pushes, long millisSinceStamp) {
        TopicSettings settings = topic.settings();
        TopicConsumer consumer = topic.consumer();
        long age = consumer.isEmpty() ? 0 : reading.ageMillis(state, topic, consumer.from(0)) + millisSinceStamp;
        List<String> problems = new ArrayList<>();
        reading.problem(topic).ifPresent(problems::add);
        if (settings.rejects() && consumer.bytes() >= settings.quotaBytes() / 5 * 4) {
            problems.add("It holds " + 100 * consumer.bytes() / settings.quotaBytes() + "% of its quota of "
                    + settings.quotaBytes() + " bytes, at which it rejects. Consume its entries, or raise "
                    + TopicAttributes.QUOTA_BYTES + ".");
        }
        if (settings.isPushed()) {
            pushes.problem().ifPresent(problems::add);
        }
        if (!settings.deadLetterTopic().isEmpty() && state.find(settings.deadLetterTopic()) == null) {
            problems.add("Its dead-letter topic " + settings.deadLetterTopic()
                    + " has been deleted. Create it again, or clear " + TopicAttributes.DEAD_LETTER_TOPIC + ".");
        }
        return new TopicStatus(
                topic.name(),
                topic.created(),
                AttributeRules.shown(settings),
                settings.maxPartSize(),
                settings.maxEntrySize(),
                Duration.ofMillis(settings.visibilityMillis()),
                Duration.ofMillis(settings.retentionMillis()),
                List.copyOf(topic.bindings()),
                consumer.visible(),
                consumer.leased(),
                consumer.bytes(),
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
