package io.belfry.topic.routing;

import static io.belfry.log.internal.LogSettings.DEFAULT_SHARD;
import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.replica.ReplicaQuery;
import io.belfry.topic.replica.TopicReplica;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicResult;
import io.belfry.topic.state.TopicRoute;
import io.belfry.topic.state.TopicsState;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a topic's shards in this member's own copy of the catalogue, so a call on a known topic needs no leader in the
 * default shard. Only where that copy may lag does it ask for the latest. Safe for any thread.
 */
public final class TopicRouter {
    private final TopicReplica home;
    private final ShardAccess shards;
    private final AtomicLong turns = new AtomicLong();

    /** Guarded by the machine's lock. */
    private @Nullable Markers markers;

    /** Takes this member's replica of the default shard. */
    public TopicRouter(TopicReplica home, ShardAccess shards) {
        this.home = home;
        this.shards = shards;
    }

    /** That of the default shard. */
    public TopicProposer proposer() {
        return home.proposer();
    }

    /** Makes a call once a topic's shards have its definition. It is made again if the topic has been made anew, and the call did not find it. */
    public <T> CompletableFuture<T> onTopic(String topic, Function<RoutedTopic, CompletableFuture<T>> call) {
        return route(state -> state.find(topic), state -> state.require(topic), call);
    }

    /** The same for a consumer's topic. */
    public <T> CompletableFuture<T> onConsumer(String consumer, Function<RoutedTopic, CompletableFuture<T>> call) {
        return route(
                state -> Optional.ofNullable(state.findConsumer(consumer))
                        .map(TopicConsumer::topic)
                        .orElse(null),
                state -> state.requireConsumer(consumer).topic(),
                call);
    }

    /** Completes once its shards have taken a change to a topic, or its deletion, that this member's replica shows. */
    public CompletableFuture<Void> awaitChange(String topic) {
        return awaitShards(topic, Reason.UNKNOWN, "The change to the topic " + topic + " is stored, but the shard ");
    }

    public CompletableFuture<long[]> submit(String shard, TopicCommand command) {
        return shard.equals(DEFAULT_SHARD) ? proposer().submit(command) : forward(shard, command);
    }

    /** Like {@link #submit}. On the default shard it completes only once this member's replica shows the effect, which spares the next query a wait. */
    public CompletableFuture<long[]> submitAndApply(String shard, TopicCommand command) {
        return shard.equals(DEFAULT_SHARD) ? proposer().submitAndApply(command) : forward(shard, command);
    }

    /** For a command of which one event may cause thousands. */
    public CompletableFuture<long[]> submitBulk(String shard, TopicCommand command) {
        return TopicProposer.attempt(
                () -> (shard.equals(DEFAULT_SHARD) ? proposer().log() : shards.commands(shard))
                        .proposeBulk(command.encode(), proposer().host().commitDeadline())
                        .thenApply(TopicResult::numbersOf));
    }

    /** Gives back an entry that nobody has handled. While a member runs an earlier release, its receive counts all the same. */
    public CompletableFuture<long[]> giveBack(String shard, String consumer, EntryMark mark) {
        return (shard.equals(DEFAULT_SHARD) ? proposer().host().reachLevel() : CompletableFuture.completedFuture(0))
                .<TopicCommand>handle((reached, failure) -> failure == null
                        ? new EntryCommands.Return(consumer, mark)
                        : new EntryCommands.Extend(consumer, mark, 0))
                .thenCompose(command -> submit(shard, command));
    }

    public <T> CompletableFuture<T> ask(String shard, ReplicaQuery<T> query) {
        return TopicProposer.attempt(() -> shard.equals(DEFAULT_SHARD) ? query.run(home) : shards.ask(shard, query));
    }

    /** Asks each of a topic's partitions, by its number. */
    public <T> CompletableFuture<List<T>> askEach(RoutedTopic topic, Function<Integer, ReplicaQuery<T>> queries) {
        return all(IntStream.range(0, topic.shards().size())
                .mapToObj(partition -> ask(topic.shards().get(partition), queries.apply(partition)))
                .toList());
    }

    public boolean hasLeader(String shard) {
        return shard.equals(DEFAULT_SHARD) ? proposer().log().isReady() : shards.hasLeader(shard);
    }

    /** The partitions for a call that any would serve: from one that varies, and those without a leader last. */
    List<Integer> inTurn(List<String> all) {
        if (all.size() == 1) {
            return List.of(0);
        }
        // Not the next one each time, or two topics that are called in turn would each keep to half of theirs.
        long fraction = turns.addAndGet(0x9E37_79B9_7F4A_7C15L) >>> Integer.SIZE;
        int first = (int) ((fraction * all.size()) >>> Integer.SIZE);
        List<Integer> rotated = IntStream.range(0, all.size())
                .mapToObj(step -> (first + step) % all.size())
                .toList();
        List<Integer> led = rotated.stream()
                .filter(partition -> hasLeader(all.get(partition)))
                .toList();
        return Stream.concat(led.stream(), rotated.stream()).distinct().toList();
    }

    /** Waits for all of them, and fails if any has. */
    public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> stages) {
        return CompletableFuture.allOf(stages.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> stages.stream().map(CompletableFuture::join).toList());
    }

    static boolean isMissing(Throwable failure) {
        return TopicProposer.causeOf(failure) instanceof QueueException refusal
                && refusal.reason() == Reason.NO_SUCH_TOPIC;
    }

    private CompletableFuture<long[]> forward(String shard, TopicCommand command) {
        return TopicProposer.attempt(() -> shards.commands(shard)
                .propose(command.encode(), proposer().deadline())
                .thenApply(TopicResult::numbersOf));
    }

    private <T> CompletableFuture<T> route(
            Function<TopicsState, @Nullable Topic> known,
            Function<TopicsState, Topic> required,
            Function<RoutedTopic, CompletableFuture<T>> call) {
        return proposer()
                .machine()
                .look(state -> Optional.ofNullable(known.apply(state)).map(topic -> routed(state, topic)))
                .map(CompletableFuture::completedFuture)
                .orElseGet(() -> proposer().latest(state -> routed(state, required.apply(state))))
                .thenCompose(topic -> call(topic, required, call));
    }

    private <T> CompletableFuture<T> call(
            RoutedTopic topic,
            Function<TopicsState, Topic> required,
            Function<RoutedTopic, CompletableFuture<T>> call) {
        CompletableFuture<Void> ready = topic.route().isSynced()
                ? CompletableFuture.completedFuture(null)
                : awaitShards(
                        topic.name(),
                        Reason.UNAVAILABLE,
                        "The topic " + topic.name() + " has been changed, and the shard ");
        return ready.thenCompose(synced -> call.apply(topic))
                .exceptionallyCompose(failure -> isMissing(failure)
                        ? proposer()
                                .latest(state -> routed(state, required.apply(state)))
                                .thenCompose(now -> now.route().isSynced()
                                                && now.route().incarnation()
                                                        == topic.route().incarnation()
                                        ? CompletableFuture.failedFuture(failure)
                                        : call(now, required, call))
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<Void> awaitShards(String topic, Reason reason, String lead) {
        return home.waits()
                .await(
                        topic,
                        state -> behind(state, topic).isEmpty(),
                        proposer().deadline().toMillis())
                .thenAccept(synced -> {
                    List<String> late =
                            synced ? List.of() : proposer().machine().look(state -> behind(state, topic));
                    if (!late.isEmpty()) {
                        throw new QueueException(reason, lead + late.get(0) + " has yet to follow. See belfry:shards.");
                    }
                });
    }

    private static List<String> behind(TopicsState state, String topic) {
        TopicRoute route = state.indexes().route(topic);
        return route == null ? state.catalogue().behind(topic) : route.behind();
    }

    private RoutedTopic routed(TopicsState state, Topic topic) {
        if (markers == null || !markers.uses(state.secret())) {
            markers = new Markers(state.secret());
        }
        return new RoutedTopic(requireNonNull(state.indexes().route(topic.name())), markers);
    }
}
