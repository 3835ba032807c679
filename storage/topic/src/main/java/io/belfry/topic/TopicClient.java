package io.belfry.topic;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Registration;
import io.belfry.api.queue.ConsumerBuilder;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Values;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.binding.BindingSubscriptions;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.managed.ManagedConsumers;
import io.belfry.topic.routing.PartitionedPush;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.routing.TopicReads;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.routing.TopicViews;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.TopicCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topic service of one member, as one bundle sees it. */
record TopicClient(
        TopicRouter router,
        BindingRouter events,
        TopicViews views,
        TopicDefiner definitions,
        ConsumerDefiner consumerDefinitions,
        BindingSubscriptions bindings,
        PushQueue pushQueue,
        LeaseCalls leases,
        TopicReads reads,
        Declarations declarations,
        ManagedConsumers consumers,
        Consumer<String> deletionCheck,
        BundleScope scope)
        implements TopicService {

    @Override
    public CompletionStage<TopicView> create(String topic, Map<String, String> attributes) {
        return define(topic, Map.copyOf(attributes), true);
    }

    @Override
    public CompletionStage<TopicView> create(
            String topic, int maxPartSize, int maxEntrySize, Duration visibilityTimeout, Duration retentionPeriod) {
        return create(
                topic,
                Map.of(
                        TopicAttributes.MAX_PART_SIZE, Integer.toString(maxPartSize),
                        TopicAttributes.MAX_ENTRY_SIZE, Integer.toString(maxEntrySize),
                        TopicAttributes.VISIBILITY_TIMEOUT, secondsIn(visibilityTimeout),
                        TopicAttributes.RETENTION_PERIOD, secondsIn(retentionPeriod)));
    }

    @Override
    public CompletionStage<TopicView> update(String topic, Map<String, String> attributes) {
        return define(topic, Map.copyOf(attributes), false);
    }

    @Override
    public CompletionStage<Void> declare(String topic, Map<String, String> attributes) {
        Map<String, String> wanted = Map.copyOf(attributes);
        var creation = Declarations.checked(() -> definitions.creation(TopicChecks.topic(topic), wanted));
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "the topic " + topic, List.of(creation), () -> definitions.reconcile(topic, wanted)),
                AttributeRules.merge(Map.of(), wanted).needsLevelTwo()
                        ? holdUntil(() -> definitions.isInForce(topic, wanted))
                        : null);
    }

    @Override
    public CompletionStage<Void> declareBinding(String topic, String type, NotificationFilter filter) {
        var bind = Declarations.checked(() -> bindCommand(topic, type, filter));
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "a binding of the topic " + topic + " to " + type,
                        Declarations.fixed(bind.encode()),
                        () -> bind(topic, type, filter)),
                bindings.follows(topic, bind.wanted())
                        ? null
                        : new Declarations.Hold(events.holdEvents(), () -> bindings.follows(topic, bind.wanted())));
    }

    @Override
    public <T> ConsumerBuilder<T> consume(String topic, Class<T> type) {
        return consumers.builder(scope, this, topic, type);
    }

    @Override
    public CompletionStage<Boolean> delete(String topic) {
        return TopicProposer.attempt(() -> {
            deletionCheck.accept(TopicChecks.topic(topic));
            return change(topic, new DefinitionCommands.Delete(topic)).thenApply(was -> was[0] == 1);
        });
    }

    @Override
    public CompletionStage<TopicView> meta(String topic) {
        return TopicProposer.attempt(() -> views.ofTopic(TopicChecks.topic(topic)));
    }

    @Override
    public CompletionStage<List<TopicView>> topics() {
        return TopicProposer.attempt(views::all);
    }

    @Override
    public CompletionStage<ConsumerView> createConsumer(String topic, String consumer, ConsumerOptions options) {
        return TopicProposer.attempt(() -> consumerDefinitions
                .define(
                        topic,
                        consumer,
                        options.start().orElse(StartPoint.end()),
                        ConsumerDefiner.changesOf(topic, consumer, options))
                .thenCompose(done -> views.ofChangedConsumer(consumer)));
    }

    @Override
    public CompletionStage<Void> declareConsumer(String topic, String consumer, ConsumerOptions options) {
        Map<String, String> changes = Declarations.checked(() -> ConsumerDefiner.changesOf(topic, consumer, options));
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "the consumer " + consumer + " of the topic " + topic,
                        List.of(),
                        () -> consumerDefinitions.define(
                                topic, consumer, options.start().orElse(StartPoint.start()), changes)),
                holdUntil(() -> consumerDefinitions.exists(consumer)));
    }

    @Override
    public CompletionStage<ConsumerView> seek(String consumer, StartPoint point) {
        return TopicProposer.attempt(() -> consumerDefinitions
                .seek(TopicChecks.consumer(consumer), point)
                .thenCompose(done -> views.ofChangedConsumer(consumer)));
    }

    @Override
    public CompletionStage<Boolean> deleteConsumer(String consumer) {
        return TopicProposer.attempt(() -> {
            deletionCheck.accept(TopicChecks.consumer(consumer));
            return consumerDefinitions.delete(consumer);
        });
    }

    @Override
    public CompletionStage<ConsumerView> consumer(String consumer) {
        return TopicProposer.attempt(() -> views.ofConsumer(TopicChecks.consumer(consumer)));
    }

    @Override
    public CompletionStage<Void> bind(String topic, String type, NotificationFilter filter) {
        return TopicProposer.attempt(() -> change(topic, bindCommand(topic, type, filter))
                .thenCompose(ids -> bindings.await(topic, ids, type, true)));
    }

    @Override
    public CompletionStage<Integer> unbind(String topic, String type) {
        return TopicProposer.attempt(() -> {
            checkBinding(type, NotificationFilter.any());
            return change(topic, new DefinitionCommands.Unbind(TopicChecks.topic(topic), type))
                    .thenCompose(ids -> bindings.await(topic, ids, type, false).thenApply(everywhere -> ids.length));
        });
    }

    @Override
    public CompletionStage<String> push(String topic, Message message) {
        return TopicProposer.attempt(() ->
                append(topic, List.of(message)).thenApply(ids -> ids.get(0).toString()));
    }

    @Override
    public CompletionStage<String> push(String topic, Record value) {
        return TopicProposer.attempt(() -> push(topic, messageOf(value)).toCompletableFuture());
    }

    @Override
    public CompletionStage<String> push(String topic, String key, Record value) {
        return TopicProposer.attempt(
                () -> push(topic, messageOf(value).withKey(key)).toCompletableFuture());
    }

    @Override
    public CompletionStage<List<String>> push(String topic, List<Message> messages) {
        return TopicProposer.attempt(() -> append(topic, messages)
                .thenApply(ids -> ids.stream().map(UUID::toString).toList()));
    }

    @Override
    public CompletionStage<List<Entry>> list(String topic, int max) {
        return list(topic, max, ListOptions.defaults());
    }

    @Override
    public CompletionStage<List<Entry>> list(String topic, int max, String startMarker) {
        return list(topic, max, ListOptions.defaults().withStartMarker(startMarker));
    }

    @Override
    public CompletionStage<List<Entry>> list(String topic, int max, ListOptions options) {
        return leases.list(topic, max, options);
    }

    @Override
    public CompletionStage<Page> read(String topic, StartPoint from, int max, Duration wait) {
        return TopicProposer.attempt(() -> reads.read(
                TopicChecks.topic(topic),
                from,
                max == 0 ? 0 : TopicChecks.count("entries", max),
                TopicChecks.millis("A wait", wait, TopicChecks.MAX_WAIT)));
    }

    @Override
    public CompletionStage<List<Entry>> peek(String topic, int max) {
        return TopicProposer.attempt(() -> {
            TopicChecks.count("entries", max);
            return reads.peek(TopicChecks.topic(topic), max);
        });
    }

    @Override
    public CompletionStage<Boolean> trim(String topic, String marker) {
        return trimEach(topic, List.of(marker)).get(0);
    }

    @Override
    public CompletionStage<Integer> trim(String topic, String startMarker, String endMarker) {
        return leases.trim(topic, startMarker, endMarker);
    }

    @Override
    public List<CompletionStage<Boolean>> trimEach(String topic, List<String> markers) {
        return leases.trimEach(topic, markers);
    }

    @Override
    public CompletionStage<Void> changeVisibility(String topic, String marker, Duration timeout) {
        return leases.changeVisibility(topic, marker, timeout);
    }

    @Override
    public CompletionStage<Long> purge(String topic) {
        return leases.purge(topic);
    }

    private CompletableFuture<List<UUID>> append(String topic, List<Message> messages) {
        TopicChecks.count("messages", messages.size());
        return pushQueue.submit(
                new PartitionedPush(topic, 0, definitions.pushes().admit(TopicChecks.topic(topic), messages), false));
    }

    private CompletionStage<TopicView> define(String topic, Map<String, String> attributes, boolean mayCreate) {
        return TopicProposer.attempt(() -> definitions
                .define(TopicChecks.topic(topic), attributes, mayCreate)
                .thenCompose(done -> views.ofChangedTopic(topic)));
    }

    private CompletableFuture<long[]> change(String topic, TopicCommand command) {
        return router.proposer()
                .submitAndApply(command)
                .thenCompose(answer -> router.awaitChange(topic).thenApply(followed -> answer));
    }

    /** What needs level 2 cannot join the queue for the log at once, so this member's pushes and events wait for it in place of that. */
    private Declarations.@Nullable Hold holdUntil(BooleanSupplier inForce) {
        if (inForce.getAsBoolean()) {
            return null;
        }
        List<Registration> holds = List.of(events.holdEvents(), pushQueue.hold());
        return new Declarations.Hold(() -> holds.forEach(Registration::close), inForce);
    }

    private static Message messageOf(Record value) {
        try {
            return MessageCodec.messageOfJson(Values.bodyOf(value));
        } catch (IllegalArgumentException e) {
            throw TopicChecks.invalid(String.valueOf(e.getMessage()));
        }
    }

    private DefinitionCommands.Bind bindCommand(String topic, String type, NotificationFilter filter) {
        checkBinding(type, filter);
        return new DefinitionCommands.Bind(
                TopicChecks.topic(topic), new Binding(0, type, CompiledFilter.toJson(filter)));
    }

    private void checkBinding(String type, NotificationFilter filter) {
        try {
            events.checkType(type);
            CompiledFilter.compile(filter);
        } catch (IllegalArgumentException e) {
            throw TopicChecks.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Rounded up, so that a short lease does not become none. */
    private static String secondsIn(Duration time) {
        return Long.toString(time.toSeconds() + (time.toNanosPart() > 0 && !time.isNegative() ? 1 : 0));
    }
}
