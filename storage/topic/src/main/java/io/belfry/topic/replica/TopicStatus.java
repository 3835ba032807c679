package io.belfry.topic.replica;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;
import static io.belfry.model.internal.StoredForm.TEXT;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.access.AttributeRules;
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
import java.util.stream.Stream;

/** A topic at one moment. */
public record TopicStatus(
        String name,
        long incarnation,
        Instant created,
        List<String> shards,
        boolean isAvailable,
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
    static final StoredForm<TopicStatus> FORM = StoredForm.fields(
            TopicStatus.class,
            TEXT,
            LONG,
            ViewForms.INSTANT,
            TEXT.list(),
            FLAG,
            ViewForms.ATTRIBUTES,
            INT,
            INT,
            ViewForms.DURATION,
            ViewForms.DURATION,
            io.belfry.topic.state.Binding.FORM.list(),
            ConsumerStatus.FORM.list(),
            LONG,
            LONG,
            LONG,
            ViewForms.DURATION,
            LONG,
            LONG,
            LONG,
            ViewForms.COUNTS,
            LONG,
            LONG,
            ViewForms.PUSHER,
            TEXT.list());

    /**
     * One view of a topic's partitions, whose first has the definition.
     *
     * @param more problems that no single shard knows of
     */
    public static TopicView sum(List<TopicStatus> parts, List<String> shards, boolean isAvailable, List<String> more) {
        TopicStatus first = parts.get(0);
        List<ConsumerView> consumers = first.consumers.stream()
                .map(each -> ConsumerStatus.sum(parts.stream()
                        .flatMap(part -> part.consumer(each.name()).stream())
                        .toList()))
                .toList();
        Optional<ConsumerView> own = consumers.stream()
                .filter(each -> each.name().equals(first.name))
                .findAny();
        return new TopicStatus(
                first.name,
                first.incarnation,
                first.created,
                shards,
                isAvailable,
                first.attributes,
                first.maxPartSize,
                first.maxEntrySize,
                first.visibilityTimeout,
                first.retentionPeriod,
                first.bindings,
                consumers,
                ConsumerStatus.sum(parts, TopicView::visible),
                ConsumerStatus.sum(parts, TopicView::leased),
                ConsumerStatus.sum(parts, TopicView::bytes),
                own.map(ConsumerView::oldestAge).orElse(Duration.ZERO),
                ConsumerStatus.sum(parts, TopicView::pushed),
                ConsumerStatus.sum(parts, TopicView::deleted),
                ConsumerStatus.sum(parts, TopicView::expired),
                ConsumerStatus.sumByReason(parts.stream().map(TopicView::droppedByReason)),
                ConsumerStatus.sum(parts, TopicView::deadLettered),
                ConsumerStatus.sum(parts, TopicView::rejected),
                own.flatMap(ConsumerView::pusher),
                Stream.concat(parts.stream().flatMap(part -> part.problems.stream()), more.stream())
                        .distinct()
                        .toList());
    }

    /** About how many characters it has. */
    long chars() {
        return Stream.concat(Stream.of(attributes), consumers.stream().map(ConsumerView::attributes))
                        .flatMap(each -> each.values().stream())
                        .mapToLong(value -> 32 + value.length())
                        .sum()
                + bindings.stream()
                        .mapToLong(each -> ((io.belfry.topic.state.Binding) each).chars())
                        .sum();
    }

    private Optional<ConsumerView> consumer(String called) {
        return consumers.stream().filter(each -> each.name().equals(called)).findAny();
    }

    static TopicStatus of(TopicsState state, Topic topic, EntryReader reading, long millisSinceStamp) {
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
                topic.incarnation(),
                topic.created(),
                topic.shards(),
                true,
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
                problemsOf(topic, reading));
    }

    private static List<String> problemsOf(Topic topic, EntryReader reading) {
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
        return List.copyOf(problems);
    }

    @Override
    public long dropped() {
        return droppedByReason.values().stream().mapToLong(Long::longValue).sum();
    }
}
