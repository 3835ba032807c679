package io.belfry.topic.routing;

import static io.belfry.log.internal.LogSettings.DEFAULT_SHARD;
import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicView;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.replica.ConsumerStatus;
import io.belfry.topic.replica.TopicStatus;
import io.belfry.topic.replica.ViewQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The views of topics and consumers, each from all of its partitions. */
public record TopicViews(TopicRouter router, PushSource pushes) {
    public CompletableFuture<TopicView> ofTopic(String name) {
        return ofTopic(name, true);
    }

    public CompletableFuture<ConsumerView> ofConsumer(String name) {
        return ofConsumer(name, true);
    }

    /** After a change that this member's replica shows. */
    public CompletableFuture<TopicView> ofChangedTopic(String name) {
        return afterChange(ofTopic(name, false));
    }

    /** After a change that this member's replica shows. */
    public CompletableFuture<ConsumerView> ofChangedConsumer(String name) {
        return afterChange(ofConsumer(name, false));
    }

    /** The catalogue says which there are. A shard that has no leader is not waited for, and one that fails hides no other's topics. */
    public CompletableFuture<List<TopicView>> all() {
        return allOn(DEFAULT_SHARD, "", new LinkedHashMap<>()).thenCompose(catalogue -> {
            Map<String, CompletableFuture<Optional<Map<String, TopicStatus>>>> answers = new LinkedHashMap<>();
            answers.put(DEFAULT_SHARD, CompletableFuture.completedFuture(Optional.of(catalogue)));
            catalogue
                    .values()
                    .forEach(topic ->
                            topic.shards().forEach(shard -> answers.computeIfAbsent(shard, this::allIfAvailable)));
            return TopicRouter.all(List.copyOf(answers.values()))
                    .thenApply(done -> catalogue.values().stream()
                            .map(defined -> sum(
                                    defined,
                                    defined.shards().stream()
                                            .map(shard -> requireNonNull(answers.get(shard))
                                                    .join())
                                            .toList()))
                            .toList());
        });
    }

    private CompletableFuture<TopicView> ofTopic(String name, boolean fresh) {
        return router.onTopic(
                name,
                topic -> router.askEach(
                                topic,
                                partition -> new ViewQueries.OfTopic(
                                        name, fresh || topic.route().isPlaced()))
                        .thenApply(parts -> {
                            parts.forEach(part -> topic.requireSame(part.incarnation()));
                            return TopicStatus.sum(parts, topic.shards(), true, problemsOf(parts.get(0)));
                        }));
    }

    private CompletableFuture<ConsumerView> ofConsumer(String name, boolean fresh) {
        return router.onConsumer(
                name,
                topic -> router.askEach(
                                topic,
                                partition -> new ViewQueries.OfConsumer(
                                        name, fresh || topic.route().isPlaced()))
                        .thenApply(ConsumerStatus::sum));
    }

    private static <T> CompletableFuture<T> afterChange(CompletableFuture<T> view) {
        return view.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                TopicProposer.isPassing(failure)
                        ? new QueueException(
                                QueueException.Reason.UNKNOWN,
                                "The change is stored, but could not be read back. "
                                        + TopicProposer.causeOf(failure).getMessage())
                        : failure));
    }

    private CompletableFuture<Optional<Map<String, TopicStatus>>> allIfAvailable(String shard) {
        return router.hasLeader(shard)
                ? allOn(shard, "", new LinkedHashMap<>()).handle((topics, failure) -> Optional.ofNullable(topics))
                : CompletableFuture.completedFuture(Optional.empty());
    }

    private CompletableFuture<Map<String, TopicStatus>> allOn(
            String shard, String after, Map<String, TopicStatus> found) {
        return router.ask(shard, new ViewQueries.OfAll(after)).thenCompose(page -> {
            page.topics().forEach(topic -> found.put(topic.name(), topic));
            return page.hasMore()
                    ? allOn(shard, page.topics().get(page.topics().size() - 1).name(), found)
                    : CompletableFuture.completedFuture(found);
        });
    }

    /** The catalogue's own view has the definition, and the figures of a partition on the default shard. */
    private TopicView sum(TopicStatus defined, List<Optional<Map<String, TopicStatus>>> shards) {
        List<TopicStatus> parts = Stream.concat(
                        Stream.of(defined),
                        shards.stream()
                                .flatMap(Optional::stream)
                                .flatMap(topics -> Stream.ofNullable(topics.get(defined.name())))
                                .filter(part -> part.incarnation() == defined.incarnation() && !part.equals(defined)))
                .toList();
        return TopicStatus.sum(
                parts, defined.shards(), shards.stream().allMatch(Optional::isPresent), problemsOf(defined));
    }

    /** What only the catalogue, or this member, knows. */
    private List<String> problemsOf(TopicView topic) {
        List<String> problems = new ArrayList<>();
        for (ConsumerView consumer : topic.consumers()) {
            if (consumer.attributes().containsKey(TopicAttributes.PUSH_ENDPOINT)) {
                pushes.problem().ifPresent(problems::add);
            }
            String deadLetters = consumer.attributes().getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, "");
            if (!deadLetters.isEmpty() && router.proposer().machine().route(deadLetters) == null) {
                problems.add((consumer.name().equals(topic.name()) ? "Its" : "Its consumer " + consumer.name() + "'s")
                        + " dead-letter topic " + deadLetters + " has been deleted. Create it again, or clear "
                        + TopicAttributes.DEAD_LETTER_TOPIC + ".");
            }
        }
        return problems;
    }
}
