package io.belfry.topic;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.routing.TopicReads;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.state.ConsumerCommands;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.TopicsState;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Creates, changes, moves and deletes consumers. Each stage completes once this member's replica shows the change. */
public record ConsumerDefiner(TopicRouter router, PushSource pushes, TopicReads reads) {
    /** How many steps of its filter a call waits for, so that a consumer of a small topic is exact when it returns. */
    private static final int FILTER_STEPS = 100;

    private record Known(long version, Map<String, String> attributes, TopicSettings ofTopic) {}

    /** The attributes that options stand for. Throws a {@link io.belfry.api.queue.QueueException} if no consumer could be made so. */
    public static Map<String, String> changesOf(String topic, String consumer, ConsumerOptions options) {
        TopicChecks.topic(topic);
        if (TopicChecks.consumer(consumer).equals(topic)) {
            throw TopicChecks.invalid("The consumer " + topic
                    + " is its topic's default one, which has the topic's attributes. The attribute "
                    + TopicAttributes.DEFAULT_CONSUMER + " adds it or leaves it out.");
        }
        Map<String, String> changes = new HashMap<>(options.attributes());
        options.filter().ifPresent(filter -> changes.put(TopicAttributes.FILTER, CompiledFilter.toJson(filter)));
        AttributeRules.mergeForConsumer(Map.of(), changes);
        return changes;
    }

    /** Writes nothing if the consumer is as asked. */
    CompletableFuture<Void> define(String topic, String consumer, StartPoint start, Map<String, String> changes) {
        return proposer()
                .latest(state -> known(state, topic, consumer, changes))
                .thenCompose(known -> {
                    Map<String, String> attributes = AttributeRules.mergeForConsumer(known.attributes(), changes);
                    if (known.version() != 0 && attributes.equals(known.attributes())) {
                        return CompletableFuture.completedFuture(null);
                    }
                    TopicSettings settings = known.ofTopic().forConsumer(attributes);
                    if (settings.isPushed() && changes.keySet().stream().anyMatch(AttributeRules::isForPusher)) {
                        pushes.check(AttributeRules.forPusher(settings));
                    }
                    return reads.placeOf(topic, start)
                            .thenCompose(place -> proposer()
                                    .submitAtLevel(new ConsumerCommands.Define(
                                            consumer, topic, known.version(), place, attributes)))
                            .thenCompose(done -> done[0] == 1
                                    ? awaitChange(topic, consumer)
                                    : define(topic, consumer, start, changes));
                });
    }

    /** Whether this member's replica has the consumer. */
    boolean exists(String consumer) {
        return proposer().machine().look(state -> state.findConsumer(consumer) != null);
    }

    CompletableFuture<Void> seek(String consumer, StartPoint point) {
        return proposer()
                .latest(state -> state.requireConsumer(consumer).topic().name())
                .thenCompose(topic -> reads.placeOf(topic, point)
                        .thenCompose(place -> proposer().submitAtLevel(new ConsumerCommands.Seek(consumer, place)))
                        .thenCompose(moved -> awaitChange(topic, consumer)));
    }

    CompletableFuture<Boolean> delete(String consumer) {
        return proposer()
                .latest(state -> Optional.ofNullable(state.findConsumer(consumer))
                        .map(found -> found.topic().name()))
                .thenCompose(topic -> topic.isEmpty()
                        ? CompletableFuture.completedFuture(false)
                        : proposer()
                                .submitAtLevel(new ConsumerCommands.Delete(consumer))
                                .thenCompose(
                                        was -> router.awaitChange(topic.get()).thenApply(followed -> was[0] == 1)));
    }

    private TopicProposer proposer() {
        return router.proposer();
    }

    private CompletableFuture<Void> awaitChange(String topic, String consumer) {
        return router.awaitChange(topic).thenCompose(followed -> awaitFilter(consumer, FILTER_STEPS));
    }

    /** The change stands whatever comes of this, and the leader's ticks do the rest. */
    private CompletableFuture<Void> awaitFilter(String name, int steps) {
        boolean behind = proposer().machine().look(state -> {
            TopicConsumer consumer = state.findConsumer(name);
            return consumer != null
                    && consumer.settings().delayMillis() == 0
                    && consumer.backlog().firstUnfiltered() != Backlog.NONE;
        });
        return behind && steps > 0
                ? proposer()
                        .submitAndApply(new DefinitionCommands.Tick())
                        .thenCompose(ticked -> awaitFilter(name, steps - 1))
                        .exceptionally(failure -> null)
                : CompletableFuture.completedFuture(null);
    }

    private static Known known(TopicsState state, String topic, String name, Map<String, String> changes) {
        Topic source = state.require(topic);
        TopicDefiner.checkDeadLetters(state, topic, changes);
        TopicConsumer old = state.findConsumer(name);
        return old == null || !old.topic().equals(source)
                ? new Known(0, Map.of(), source.settings())
                : new Known(old.version(), old.attributes(), source.settings());
    }
}
