package io.belfry.topic;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.ConsumerBuilder;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Values;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.binding.BindingSubscriptions;
import io.belfry.topic.managed.BundleScope;
import io.belfry.topic.managed.Declarations;
import io.belfry.topic.managed.ManagedConsumers;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.reading.LongPolls;
import io.belfry.topic.reading.Markers;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicsState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The topic service of one member, as one bundle sees it. */
public record TopicClient(
        TopicProposer proposer,
        BindingRouter router,
        EntryReader reader,
        TopicDefiner definitions,
        BindingSubscriptions bindings,
        LongPolls polls,
        Declarations declarations,
        ManagedConsumers consumers,
        BundleScope scope)
        implements TopicService {

    private static final Duration MAX_WAIT = Duration.ofSeconds(20);
    private static final String VISIBILITY = "A visibility timeout";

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
        TopicCommand creation = Declarations.checked(() -> definitions.creation(TopicChecks.topic(topic), wanted));
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "the topic " + topic, List.of(creation.encode()), () -> definitions.reconcile(topic, wanted)),
                null);
    }

    @Override
    public CompletionStage<Void> declareBinding(String topic, String type, NotificationFilter filter) {
        var bind = Declarations.checked(() -> bindCommand(topic, type, filter));
        return declarations.add(
                scope,
                new Declarations.Wish(
                        "a binding of the topic " + topic + " to " + type,
                        List.of(bind.encode()),
                        () -> bind(topic, type, filter)),
                bindings.follows(topic, bind.wanted())
                        ? null
                        : new Declarations.Hold(router.holdEvents(), () -> bindings.follows(topic, bind.wanted())));
    }

    @Override
    public <T> ConsumerBuilder<T> consume(String topic, Class<T> type) {
        return consumers.builder(scope, this, topic, type);
    }

    @Override
    public CompletionStage<Boolean> delete(String topic) {
        return TopicProposer.attempt(() -> proposer.submit(new DefinitionCommands.Delete(TopicChecks.topic(topic)))
                .thenApply(was -> was[0] == 1));
    }

    @Override
    public CompletionStage<TopicView> meta(String topic) {
        return TopicProposer.attempt(() -> latest(topic, this::view));
    }

    @Override
    public CompletionStage<List<TopicView>> topics() {
        return TopicProposer.attempt(() -> proposer.latest(state ->
                state.topics().stream().map(topic -> view(state, topic)).toList()));
    }

    @Override
    public CompletionStage<Void> bind(String topic, String type, NotificationFilter filter) {
        return TopicProposer.attempt(() -> proposer.submit(bindCommand(topic, type, filter))
                .thenCompose(ids -> bindings.await(topic, ids, type, true)));
    }

    @Override
    public CompletionStage<Integer> unbind(String topic, String type) {
        return TopicProposer.attempt(() -> {
            checkBinding(type, NotificationFilter.any());
            return proposer.submit(new DefinitionCommands.Unbind(TopicChecks.topic(topic), type))
                    .thenCompose(ids -> bindings.await(topic, ids, type, false).thenApply(everywhere -> ids.length));
        });
    }

    @Override
    public CompletionStage<String> push(String topic, Message message) {
        return TopicProposer.attempt(() -> append(topic, List.of(message))
                .thenApply(first -> Topic.idOf(first[0], first[1]).toString()));
    }

    @Override
    public CompletionStage<String> push(String topic, Record value) {
        try {
            return push(topic, MessageCodec.messageOfJson(Values.bodyOf(value)));
        } catch (IllegalArgumentException e) {
            return CompletableFuture.failedFuture(TopicChecks.invalid(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public CompletionStage<List<String>> push(String topic, List<Message> messages) {
        int count = messages.size();
        return TopicProposer.attempt(() -> append(topic, messages)
                .thenApply(first -> IntStream.range(0, count)
                        .mapToObj(i -> Topic.idOf(first[0], first[1] + i).toString())
                        .toList()));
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
        CompletableFuture<List<Entry>> result = new CompletableFuture<>();
        var unused = TopicProposer.attempt(() -> {
                    TopicChecks.topic(topic);
                    TopicChecks.count("entries", max);
                    long wait = TopicChecks.millis("A wait", options.waitTime(), MAX_WAIT);
                    long visibility = options.visibilityTimeout()
                            .map(time -> TopicChecks.millis(VISIBILITY, time, TopicChecks.MAX_VISIBILITY))
                            .orElse(-1L);
                    return options.startMarker()
                            .map(marker -> markers(topic).thenApply(markers -> markers.read(topic, marker)))
                            .orElseGet(() -> CompletableFuture.completedFuture(EntryMark.START))
                            .thenAccept(start -> polls.start(new Receive(topic, max, start, visibility), wait, result));
                })
                .whenComplete(
                        (started, failure) -> Optional.ofNullable(failure).ifPresent(result::completeExceptionally));
        return result;
    }

    @Override
    public CompletionStage<List<Entry>> peek(String topic, int max) {
        return TopicProposer.attempt(() -> {
            TopicChecks.count("entries", max);
            return latest(topic, (state, found) -> reader.oldest(state, found, max))
                    .thenApplyAsync(oldest -> reader.read(oldest, false), reader.thread());
        });
    }

    @Override
    public CompletionStage<Boolean> trim(String topic, String marker) {
        return trimEach(topic, List.of(marker)).get(0);
    }

    @Override
    public CompletionStage<Integer> trim(String topic, String startMarker, String endMarker) {
        return TopicProposer.attempt(() -> markers(topic).thenCompose(markers -> {
            EntryMark start = markers.readLeased(topic, startMarker);
            EntryMark end = markers.readLeased(topic, endMarker);
            if (start.incarnation() != end.incarnation()
                    || start.receive() != end.receive()
                    || start.position() > end.position()) {
                throw new QueueException(
                        Reason.INVALID_MARKER,
                        "Both ends of a range must come from one receive, in order. Nothing was deleted.");
            }
            return proposer.submit(
                            new EntryCommands.Trim(topic, List.of(new EntryCommands.Span(start, end.position()))))
                    .thenApply(counts -> (int) counts[0]);
        }));
    }

    @Override
    public List<CompletionStage<Boolean>> trimEach(String topic, List<String> markers) {
        List<String> all = List.copyOf(markers);
        var trimming = TopicProposer.attempt(() -> {
            TopicChecks.count("markers", all.size());
            return markers(topic).thenApply(known -> trimTogether(topic, known, all));
        });
        return IntStream.range(0, all.size())
                .<CompletionStage<Boolean>>mapToObj(
                        i -> TopicProposer.attempt(() -> trimming.thenCompose(outcomes -> outcomes.get(i))))
                .toList();
    }

    @Override
    public CompletionStage<Void> changeVisibility(String topic, String marker, Duration timeout) {
        return TopicProposer.attempt(() -> {
            long millis = TopicChecks.millis(VISIBILITY, timeout, TopicChecks.MAX_VISIBILITY);
            return markers(topic)
                    .thenCompose(markers ->
                            proposer.submit(new EntryCommands.Extend(topic, markers.readLeased(topic, marker), millis)))
                    .thenAccept(nothing -> {});
        });
    }

    @Override
    public CompletionStage<Long> purge(String topic) {
        return TopicProposer.attempt(() -> proposer.submit(new EntryCommands.Purge(TopicChecks.topic(topic)))
                .thenApply(count -> count[0]));
    }

    /** Deletes many markers by one command, where a forged one fails alone. */
    private List<CompletableFuture<Boolean>> trimTogether(String topic, Markers signer, List<String> markers) {
        List<EntryCommands.Span> spans = new ArrayList<>();
        List<CompletableFuture<Boolean>> outcomes = new ArrayList<>();
        // The command is known, and sent, only once every marker has been read.
        CompletableFuture<TopicCommand> command = new CompletableFuture<>();
        CompletableFuture<long[]> counts = command.thenCompose(proposer::submit);
        for (String marker : markers) {
            try {
                EntryMark mark = signer.readLeased(topic, marker);
                int place = spans.size();
                spans.add(new EntryCommands.Span(mark, mark.position()));
                outcomes.add(counts.thenApply(deleted -> deleted[place] == 1));
            } catch (QueueException refusal) {
                outcomes.add(CompletableFuture.failedFuture(refusal));
            }
        }
        if (!spans.isEmpty()) {
            command.complete(new EntryCommands.Trim(topic, spans));
        }
        return outcomes;
    }

    private CompletableFuture<long[]> append(String topic, List<Message> messages) {
        TopicChecks.count("messages", messages.size());
        return proposer.submit(new Push(topic, 0, definitions.pushes().admit(TopicChecks.topic(topic), messages)));
    }

    private CompletionStage<TopicView> define(String topic, Map<String, String> attributes, boolean mayCreate) {
        return TopicProposer.attempt(() -> definitions
                .define(TopicChecks.topic(topic), attributes, mayCreate)
                .thenApply(done -> proposer.machine().read(state -> view(state, state.require(topic)))));
    }

    private <T> CompletableFuture<T> latest(String topic, BiFunction<TopicsState, Topic, T> reader) {
        TopicChecks.topic(topic);
        return proposer.latest(state -> reader.apply(state, state.require(topic)));
    }

    /** At once, unless this replica has yet to hear of the topic. */
    private CompletableFuture<Markers> markers(String topic) {
        return proposer.machine()
                .look(state -> Optional.ofNullable(state.find(topic)).map(found -> reader.markers(state)))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> latest(topic, (state, found) -> reader.markers(state)));
    }

    private TopicView view(TopicsState state, Topic topic) {
        return TopicStatus.of(
                state, topic, reader, definitions.pushes(), proposer.machine().millisSinceStamp());
    }

    private DefinitionCommands.Bind bindCommand(String topic, String type, NotificationFilter filter) {
        checkBinding(type, filter);
        return new DefinitionCommands.Bind(
                TopicChecks.topic(topic), new Binding(0, type, CompiledFilter.toJson(filter)));
    }

    private void checkBinding(String type, NotificationFilter filter) {
        try {
            router.checkType(type);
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
