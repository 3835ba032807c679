package io.belfry.queue.client;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.impl.internal.Router;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.queue.parts.Content;
import io.belfry.queue.state.Binding;
import io.belfry.queue.state.EntryCommands;
import io.belfry.queue.state.Mark;
import io.belfry.queue.state.Push;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Receive;
import io.belfry.queue.state.Topic;
import io.belfry.queue.state.TopicCommands;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The topic service of one member. */
public record TopicClient(
        Log log, Router router, Reading reading, Definitions definitions, Bindings bindings, Polls polls)
        implements TopicService {
    private static final int MAX_PUSH_BYTES = 3 << 20;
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
    public CompletionStage<Boolean> delete(String topic) {
        return Log.attempt(
                () -> log.submit(new TopicCommands.Delete(Checks.topic(topic))).thenApply(was -> was[0] == 1));
    }

    @Override
    public CompletionStage<TopicView> meta(String topic) {
        return Log.attempt(() -> latest(topic, this::view));
    }

    @Override
    public CompletionStage<List<TopicView>> topics() {
        return Log.attempt(() -> log.latest(state ->
                state.topics().stream().map(topic -> view(state, topic)).toList()));
    }

    @Override
    public CompletionStage<Void> bind(String topic, String type, NotificationFilter filter) {
        return Log.attempt(() -> {
            checkBinding(type, filter);
            return log.submit(new TopicCommands.Bind(
                            Checks.topic(topic), new Binding(0, type, CompiledFilter.toJson(filter))))
                    .thenCompose(ids -> bindings.await(topic, ids, type, true));
        });
    }

    @Override
    public CompletionStage<Integer> unbind(String topic, String type) {
        return Log.attempt(() -> {
            checkBinding(type, NotificationFilter.any());
            return log.submit(new TopicCommands.Unbind(Checks.topic(topic), type))
                    .thenCompose(ids -> bindings.await(topic, ids, type, false).thenApply(everywhere -> ids.length));
        });
    }

    @Override
    public CompletionStage<String> push(String topic, Message message) {
        return Log.attempt(() -> append(topic, List.of(message))
                .thenApply(first -> Topic.idOf(first[0], first[1]).toString()));
    }

    @Override
    public CompletionStage<List<String>> push(String topic, List<Message> messages) {
        int count = messages.size();
        return Log.attempt(() -> append(topic, messages)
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
        var unused = Log.attempt(() -> {
                    Checks.topic(topic);
                    Checks.count("entries", max);
                    long wait = Checks.millis("A wait", options.waitTime(), MAX_WAIT);
                    long visibility = options.visibilityTimeout()
                            .map(time -> Checks.millis(VISIBILITY, time, Checks.MAX_VISIBILITY))
                            .orElse(-1L);
                    return options.startMarker()
                            .map(marker -> markers(topic).thenApply(markers -> markers.read(topic, marker)))
                            .orElseGet(() -> CompletableFuture.completedFuture(Mark.START))
                            .thenAccept(start -> polls.start(new Receive(topic, max, start, visibility), wait, result));
                })
                .whenComplete(
                        (started, failure) -> Optional.ofNullable(failure).ifPresent(result::completeExceptionally));
        return result;
    }

    @Override
    public CompletionStage<List<Entry>> peek(String topic, int max) {
        return Log.attempt(() -> {
            Checks.count("entries", max);
            return latest(topic, (state, found) -> reading.oldest(state, found, max));
        });
    }

    @Override
    public CompletionStage<Boolean> trim(String topic, String marker) {
        return trimEach(topic, List.of(marker)).get(0);
    }

    @Override
    public CompletionStage<Integer> trim(String topic, String startMarker, String endMarker) {
        return Log.attempt(() -> markers(topic).thenCompose(markers -> {
            Mark start = markers.readLeased(topic, startMarker);
            Mark end = markers.readLeased(topic, endMarker);
            if (start.incarnation() != end.incarnation()
                    || start.receive() != end.receive()
                    || start.position() > end.position()) {
                throw new QueueException(
                        Reason.INVALID_MARKER,
                        "Both ends of a range must come from one receive, in order. Nothing was deleted.");
            }
            return log.submit(new EntryCommands.Trim(topic, List.of(new EntryCommands.Span(start, end.position()))))
                    .thenApply(counts -> (int) counts[0]);
        }));
    }

    @Override
    public List<CompletionStage<Boolean>> trimEach(String topic, List<String> markers) {
        List<String> all = List.copyOf(markers);
        CompletableFuture<Trimming> trimming = Log.attempt(() -> {
            Checks.count("markers", all.size());
            return markers(topic).thenApply(known -> Trimming.start(log, topic, known, all));
        });
        return IntStream.range(0, all.size())
                .<CompletionStage<Boolean>>mapToObj(
                        i -> Log.attempt(() -> trimming.thenCompose(started -> started.outcome(i))))
                .toList();
    }

    @Override
    public CompletionStage<Void> changeVisibility(String topic, String marker, Duration timeout) {
        return Log.attempt(() -> {
            long millis = Checks.millis(VISIBILITY, timeout, Checks.MAX_VISIBILITY);
            return markers(topic)
                    .thenCompose(markers ->
                            log.submit(new EntryCommands.Extend(topic, markers.readLeased(topic, marker), millis)))
                    .thenAccept(nothing -> {});
        });
    }

    @Override
    public CompletionStage<Long> purge(String topic) {
        return Log.attempt(
                () -> log.submit(new EntryCommands.Purge(Checks.topic(topic))).thenApply(count -> count[0]));
    }

    /** Encodes messages that can be stored and, if the topic is pushed, sent on. Throws a {@link QueueException}. */
    static List<byte[]> admit(Log log, PushDesk desk, String topic, List<Message> messages) {
        List<byte[]> contents = messages.stream().map(Content::encode).toList();
        long bytes = contents.stream().mapToLong(Content::messageSize).sum();
        if (bytes > MAX_PUSH_BYTES) {
            throw new QueueException(
                    Reason.TOO_LARGE,
                    "One push takes at most " + MAX_PUSH_BYTES + " bytes, not " + bytes + ". Nothing was pushed.");
        }
        log.host().noRoom().get().ifPresent(why -> {
            throw new QueueException(Reason.FULL, why + " Nothing was pushed.");
        });
        desk.checkSendable(topic, messages);
        return contents;
    }

    private CompletableFuture<long[]> append(String topic, List<Message> messages) {
        Checks.count("messages", messages.size());
        return log.submit(new Push(topic, 0, admit(log, definitions.desk(), Checks.topic(topic), messages)));
    }

    private CompletionStage<TopicView> define(String topic, Map<String, String> attributes, boolean mayCreate) {
        return Log.attempt(() -> definitions
                .define(Checks.topic(topic), attributes, mayCreate)
                .thenApply(done -> log.machine().read(state -> view(state, state.require(topic)))));
    }

    private <T> CompletableFuture<T> latest(String topic, BiFunction<QueueState, Topic, T> reader) {
        Checks.topic(topic);
        return log.latest(state -> reader.apply(state, state.require(topic)));
    }

    /** At once, unless this replica has yet to hear of the topic. */
    private CompletableFuture<Markers> markers(String topic) {
        return log.machine()
                .look(state -> Optional.ofNullable(state.find(topic)).map(found -> reading.markers(state)))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> latest(topic, (state, found) -> reading.markers(state)));
    }

    private TopicView view(QueueState state, Topic topic) {
        return Standing.of(
                state, topic, reading, definitions.desk(), log.machine().millisSinceStamp());
    }

    private void checkBinding(String type, NotificationFilter filter) {
        try {
            router.checkType(type);
            CompiledFilter.compile(filter);
        } catch (IllegalArgumentException e) {
            throw Checks.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Rounded up, so that a short lease does not become none. */
    private static String secondsIn(Duration time) {
        return Long.toString(time.toSeconds() + (time.toNanosPart() > 0 && !time.isNegative() ? 1 : 0));
    }
}
