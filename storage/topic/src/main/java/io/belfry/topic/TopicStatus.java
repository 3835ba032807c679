package io.belfry.topic;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicView;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.TopicsState;
import io.belfry.topic.state.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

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
        List<ConsumerView> consumers,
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
        List<ConsumerView> consumers = topic.consumers().stream()
                .map(each -> ConsumerStatus.of(state, each, reading, millisSinceStamp))
                .toList();
        Optional<ConsumerView> own = consumers.stream()
                .filter(each -> each.name().equals(topic.name()))
                .findAny();
        TopicConsumer counting = topic.defaultConsumer();
        ToLongFunction<Total> totals = which -> topic.total(which) + (counting == null ? 0 : counting.total(which));
        return new TopicStatus(
                topic.name(),
                topic.created(),
                AttributeRules.shown(settings),
                settings.maxPartSize(),
                settings.maxEntrySize(),
                Duration.ofMillis(settings.visibilityMillis()),
                Duration.ofMillis(settings.retentionMillis()),
                List.copyOf(topic.bindings()),
                consumers,
                own.map(ConsumerView::visible).orElse(0L),
                own.map(ConsumerView::leased).orElse(0L),
                topic.bytes(),
                own.map(ConsumerView::oldestAge).orElse(Duration.ZERO),
                topic.total(Total.PUSHED),
                totals.applyAsLong(Total.DELETED),
                totals.applyAsLong(Total.EXPIRED),
                ConsumerStatus.dropsOf(totals),
                totals.applyAsLong(Total.DEAD_LETTERED),
                topic.total(Total.REJECTED),
                own.flatMap(ConsumerView::pusher),
                problemsOf(state, topic, reading, pushes));
    }

    private static List<String> problemsOf(TopicsState state, Topic topic, EntryReader reading, PushSource pushes) {
        List<String> problems = new ArrayList<>();
        reading.problem(topic).ifPresent(problems::add);
        long quota = topic.settings().quotaBytes();
        if (topic.settings().rejects() && topic.bytes() >= quota / 5 * 4) {
            problems.add("It holds " + 100 * topic.bytes() / quota + "% of its quota of " + quota
                    + " bytes, at which it rejects. " + Push.remedy(topic));
        } else if (topic.settings().rejects() && topic.bytes() > 0 && topic.partsFullness() >= 0.8) {
            problems.add("Scattered entries keep " + Math.round(100 * topic.partsFullness())
                    + "% of the parts that it may have, at which it rejects. " + Push.remedy(topic));
        }
        if (topic.consumers().stream().anyMatch(consumer -> consumer.settings().isPushed())) {
            pushes.problem().ifPresent(problems::add);
        }
        for (TopicConsumer consumer : topic.consumers()) {
            String deadLetters = consumer.settings().deadLetterTopic();
            if (!deadLetters.isEmpty() && state.find(deadLetters) == null) {
                problems.add((consumer.isDefault() ? "Its" : "Its consumer " + consumer.name() + "'s")
                        + " dead-letter topic " + deadLetters + " has been deleted. Create it again, or clear "
                        + TopicAttributes.DEAD_LETTER_TOPIC + ".");
            }
        }
        return List.copyOf(problems);
    }

    @Override
    public long dropped() {
        return droppedByReason.values().stream().mapToLong(Long::longValue).sum();
    }
}
