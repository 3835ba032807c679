package io.belfry.topic.routing;

import static io.belfry.log.internal.LogSettings.DEFAULT_SHARD;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.replica.EntryQueries;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code list} on this member. One that waits holds no thread and writes nothing to a log. For all that
 * wait on a consumer, one query watches each partition, and as many are tried as it finds entries for, the longest
 * waiting first. Safe for any thread.
 */
public final class LongPolls {
    private static final int MAX_WAITING = 10_000;

    /** Short, since a member that has frozen leaves a watch unanswered for as long. */
    static final long WATCH_MILLIS = 5000;

    /** How long past its wait a call goes on looking behind the entries of keys that are held. */
    private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** How long a count of entries is believed, and how long a watch that has failed rests. */
    private static final long MOMENT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A call. Its entries complete {@code result}, which its caller may cancel; an error fails {@code ended}. */
    private record Poll(
            RoutedTopic topic,
            Receive receive,
            long deadline,
            BooleanSupplier presence,
            CompletableFuture<List<Entry>> result,
            CompletableFuture<Void> ended) {
        boolean isOver(long now) {
            return result.isDone() || now - deadline >= 0;
        }
    }

    private record Key(String consumer, long topic, EntryMark start) {}

    /** The polls of one consumer. */
    private record Line(Key key, RoutedTopic topic, Deque<Poll> waiting, Deque<Source> sources) {}

    /** What a line knows of one partition. */
    private static final class Source {
        final int partition;
        final String shard;

        /** About how many entries it has that no poll is asking for. */
        long visible;

        long heardAt;
        int asking;
        boolean watching;
        boolean looked;
        boolean failed;

        Source(int partition, String shard) {
            this.partition = partition;
            this.shard = shard;
        }
    }

    private final TopicRouter router;
    private final Platform platform;
    private final Executor callbacks;
    private final Runnable wake;
    private final Map<Key, Line> lines = new LinkedHashMap<>();
    private int count;
    private boolean closed;

    /** Makes one that calls {@code wake} to have {@link #step} run soon. */
    public LongPolls(TopicRouter router, Executor callbacks, Runnable wake) {
        this.router = router;
        this.platform = router.proposer().platform();
        this.callbacks = callbacks;
        this.wake = wake;
    }

    /** Completes {@code result} with the entries, or fails the stage that it returns. */
    public CompletableFuture<Void> start(
            RoutedTopic topic,
            Receive receive,
            long deadline,
            BooleanSupplier presence,
            CompletableFuture<List<Entry>> result) {
        Poll poll = new Poll(topic, receive, deadline, presence, result, new CompletableFuture<>());
        if (poll.isOver(platform.nanoTime()) || topic.shards().stream().noneMatch(router::hasLeader)) {
            ask(poll, router.inTurn(topic.shards()), null);
        } else {
            park(poll, false);
        }
        return poll.ended();
    }

    /** Ends those whose time is up, and watches again where that has failed. Returns whether any is left. */
    public boolean step() {
        List<Runnable> calls = new ArrayList<>();
        boolean waiting;
        synchronized (this) {
            long now = platform.nanoTime();
            for (Line line : lines.values()) {
                dispatch(line, calls);
                line.waiting().removeIf(poll -> poll.isOver(now) && expire(poll, line));
            }
            lines.values()
                    .removeIf(line -> line.waiting().isEmpty()
                            && line.sources().stream()
                                    .allMatch(source -> !source.watching
                                            && source.asking == 0
                                            && now - source.heardAt > MOMENT_NANOS));
            waiting = count > 0;
        }
        calls.forEach(Runnable::run);
        return waiting;
    }

    public synchronized void close() {
        closed = true;
        lines.values().forEach(line -> {
            line.waiting().forEach(poll -> refuse(poll, Reason.UNAVAILABLE, "The topics have stopped."));
            line.waiting().clear();
        });
    }

    private void park(Poll poll, boolean first) {
        Key key = new Key(
                poll.receive().consumer(),
                poll.topic().route().incarnation(),
                poll.receive().start());
        List<Runnable> calls = new ArrayList<>();
        synchronized (this) {
            if (closed || (count >= MAX_WAITING && !first)) {
                refuse(
                        poll,
                        closed ? Reason.UNAVAILABLE : Reason.LIMIT,
                        closed
                                ? "The topics have stopped."
                                : MAX_WAITING + " calls are already waiting on this member.");
                return;
            }
            Line line = lines.computeIfAbsent(key, unused -> newLine(key, poll.topic()));
            if (first) {
                line.waiting().addFirst(poll);
            } else {
                line.waiting().addLast(poll);
            }
            if (count++ == 0) {
                wake.run();
            }
            dispatch(line, calls);
        }
        calls.forEach(Runnable::run);
    }

    private static Line newLine(Key key, RoutedTopic topic) {
        Line line = new Line(key, topic, new ArrayDeque<>(1), new ArrayDeque<>(1));
        IntStream.range(0, topic.shards().size())
                .forEach(partition ->
                        line.sources().add(new Source(partition, topic.shards().get(partition))));
        return line;
    }

    /** Gives the polls to the partitions that have entries, in turn, and has the others watched. The calls are for outside the lock. */
    private void dispatch(Line line, List<Runnable> calls) {
        long now = platform.nanoTime();
        if (line.waiting().isEmpty()) {
            return;
        }
        for (int empty = 0; empty < line.sources().size() && !line.waiting().isEmpty(); ) {
            Source source = line.sources().remove();
            line.sources().add(source);
            source.visible = now - source.heardAt > MOMENT_NANOS ? 0 : source.visible;
            empty = source.visible > 0 ? 0 : empty + 1;
            if (source.visible > 0) {
                Poll poll = line.waiting().remove();
                count--;
                if (!poll.result().isDone()) {
                    source.visible -= poll.receive().max();
                    source.asking++;
                    calls.add(() -> ask(
                            poll,
                            List.of(source.partition),
                            leased -> answered(
                                    line, source, leased == poll.receive().max())));
                }
            }
        }
        for (Source source : line.sources()) {
            if (source.visible <= 0
                    && source.asking == 0
                    && !source.watching
                    && (!source.failed || now - source.heardAt > MOMENT_NANOS)) {
                source.watching = true;
                long millis = source.looked ? WATCH_MILLIS : 0;
                calls.add(() -> watch(line, source, millis));
            }
        }
    }

    private void watch(Line line, Source source, long millis) {
        var query = new EntryQueries.Visible(
                line.topic().name(),
                line.key().consumer(),
                line.key().start(),
                !source.shard.equals(DEFAULT_SHARD),
                millis);
        var unused = router.ask(source.shard, query)
                .whenComplete((visible, failure) -> update(line, () -> {
                    source.watching = false;
                    source.looked = true;
                    source.failed = failure != null;
                    source.heardAt = platform.nanoTime();
                    // With no other partition to serve them, the polls go and meet the error themselves.
                    source.visible = failure == null ? visible : line.sources().size() == 1 ? 1 : 0;
                }));
    }

    private void answered(Line line, Source source, boolean full) {
        update(line, () -> {
            source.asking--;
            source.visible = full ? source.visible : 0;
            source.heardAt = full ? platform.nanoTime() : source.heardAt;
        });
    }

    private void update(Line line, Runnable change) {
        List<Runnable> calls = new ArrayList<>();
        synchronized (this) {
            change.run();
            dispatch(line, calls);
        }
        calls.forEach(Runnable::run);
    }

    /** A poll ends empty only once each partition has been looked at. If one of several has no leader, it says so. Returns whether it has ended. */
    private boolean expire(Poll poll, Line line) {
        Optional<Source> leaderless = line.sources().stream()
                .filter(source -> !router.hasLeader(source.shard))
                .findFirst();
        if (leaderless.isEmpty()
                && !poll.result().isDone()
                && !line.sources().stream().allMatch(source -> source.looked)) {
            return false;
        }
        count--;
        if (leaderless.isPresent() && line.topic().route().isPlaced()) {
            refuse(
                    poll,
                    Reason.UNAVAILABLE,
                    "The shard " + leaderless.get().shard
                            + " has no leader, so its entries cannot be listed. See belfry:shards.");
        } else {
            callbacks.execute(() -> poll.result().complete(List.of()));
        }
        return true;
    }

    /** Tries the partitions one after the other. {@code onAnswer} hears how many entries the first has leased. */
    private void ask(Poll poll, List<Integer> partitions, @Nullable IntConsumer onAnswer) {
        int partition = partitions.get(0);
        String shard = poll.topic().shards().get(partition);
        var unused = router.submitAndApply(shard, poll.receive())
                .whenComplete((answer, failure) -> {
                    if (onAnswer != null) {
                        onAnswer.accept(
                                failure == null ? Receive.leasedIn(answer).size() : 0);
                    }
                })
                .thenCompose(answer -> {
                    List<Receive.Leased> leased = Receive.leasedIn(answer);
                    if (leased.isEmpty()) {
                        goOn(poll, partitions, Receive.isUnfinished(answer), onAnswer != null);
                        return CompletableFuture.completedFuture(null);
                    }
                    return hand(poll, partition, leased);
                })
                .exceptionally(failure -> {
                    poll.ended().completeExceptionally(failure);
                    return null;
                });
    }

    private void goOn(Poll poll, List<Integer> partitions, boolean unfinished, boolean hasWaited) {
        long now = platform.nanoTime();
        if (!poll.isOver(now)) {
            park(poll, hasWaited);
        } else if (unfinished && !poll.isOver(now - SEARCH_NANOS)) {
            ask(poll, partitions, null);
        } else if (partitions.size() > 1 && !poll.result().isDone()) {
            ask(poll, partitions.subList(1, partitions.size()), null);
        } else {
            poll.result().complete(List.of());
        }
    }

    /** If the caller has cancelled or gone meanwhile, or they cannot be read, another can have the entries before their leases end. */
    private CompletableFuture<Void> hand(Poll poll, int partition, List<Receive.Leased> leased) {
        String consumer = poll.receive().consumer();
        String shard = poll.topic().shards().get(partition);
        return router.ask(shard, new EntryQueries.Leased(consumer, leased))
                .thenApply(read -> poll.presence().getAsBoolean()
                        && poll.result()
                                .complete(read.stream()
                                        .map(each -> poll.topic().entryOf(consumer, partition, each))
                                        .toList()))
                .whenComplete((taken, failure) -> {
                    for (Receive.Leased each : Boolean.TRUE.equals(taken) ? List.<Receive.Leased>of() : leased) {
                        var unused = router.giveBack(shard, consumer, each.mark());
                    }
                })
                .handle((taken, failure) -> {
                    if (failure != null) {
                        throw new QueueException(
                                Reason.UNKNOWN,
                                "Entries were leased but could not be read, and are given back. "
                                        + TopicProposer.causeOf(failure).getMessage());
                    }
                    poll.result().complete(List.of());
                    return null;
                });
    }

    private void refuse(Poll poll, Reason reason, String why) {
        callbacks.execute(() -> poll.ended().completeExceptionally(new QueueException(reason, why)));
    }
}
