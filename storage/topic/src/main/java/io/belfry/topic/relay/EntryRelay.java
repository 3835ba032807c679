package io.belfry.topic.relay;

import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.replica.TopicReplica;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.segment.StoredEntry;
import io.belfry.topic.state.RelayCommands;
import io.belfry.topic.state.RelayCommands.Sequence;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicRoute;
import io.belfry.topic.state.TopicsState;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * On a shard's leader: takes the entries of each outbox to the first partition of their topic. That partition remembers
 * the last one that it has from this shard, and takes more only from a sender that names it. So each arrives once,
 * whoever leads either shard and however often.
 */
public final class EntryRelay implements TopicsState.Observer, AutoCloseable {
    private static final int AT_ONCE = 8;
    private static final int BATCH_ENTRIES = 1000;
    private static final int BATCH_BYTES = 256 << 10;
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long OVERDUE_MILLIS = 15_000;

    /** The relaying of one outbox. Its steps follow one another. */
    private static final class Transfer {
        /** The last entry that the topic was known to have. */
        volatile Sequence known = Sequence.NONE;

        /** Whether this replica has caught up since that was learnt. */
        volatile boolean caughtUp;

        volatile long resumeAt;
        CompletableFuture<?> step = CompletableFuture.completedFuture(0);

        Transfer(long now) {
            resumeAt = now;
        }
    }

    private record Outbox(String target, long incarnation) {}

    private final String shard;
    private final TopicProposer own;
    private final EntryReader reader;
    private final TopicRouter router;
    private final PeriodicTask task;

    /** For the task. The one that has waited longest for a turn comes first. */
    private final Map<Outbox, Transfer> transfers = new LinkedHashMap<>();

    /** To be made before the log starts. */
    public EntryRelay(String shard, TopicReplica replica, TopicRouter router) {
        this.shard = shard;
        this.own = replica.proposer();
        this.reader = replica.reader();
        this.router = router;
        this.task = new PeriodicTask(own.platform(), Duration.ofMinutes(1), this::tick);
        own.log().onLeadershipChange(task::wake);
    }

    public void start() {
        task.start();
    }

    /** How many entries wait in the shard's outboxes. */
    public long waiting() {
        return own.machine()
                .look(state -> state.outboxes().all().stream()
                        .mapToLong(outbox -> outbox.replay().visible())
                        .sum());
    }

    /** A sentence for the first few outboxes that make no headway. */
    public List<String> problems() {
        return own.machine()
                .look(state -> state.outboxes().all().stream()
                        .filter(outbox -> !outbox.replay().isEmpty()
                                && reader.ageMillis(
                                                        state,
                                                        outbox,
                                                        outbox.replay().from(0))
                                                + own.machine().millisSinceStamp()
                                        > OVERDUE_MILLIS)
                        .limit(AT_ONCE)
                        .map(outbox -> outbox.replay().visible()
                                + " bucket records or dead letters wait to be relayed to the topic " + outbox.name()
                                + ". "
                                + reader.problem(outbox)
                                        .orElse(
                                                router.proposer().machine().route(outbox.name()) == null
                                                        ? "It has been deleted. Create it again to get them."
                                                        : "It is full, or its shard has no leader."))
                        .toList());
    }

    @Override
    public void onEntries(Topic topic) {
        if (topic.isOutbox()) {
            task.wake();
        }
    }

    @Override
    public void close() {
        task.close();
    }

    private boolean tick() {
        List<Outbox> due = !own.log().isLeader()
                ? List.of()
                : own.machine()
                        .look(state -> state.outboxes().all().stream()
                                .filter(outbox -> !outbox.replay().isEmpty())
                                .map(outbox -> new Outbox(outbox.name(), outbox.incarnation()))
                                .toList());
        long now = own.platform().nanoTime();
        due.forEach(outbox -> transfers.computeIfAbsent(outbox, unused -> new Transfer(now)));
        transfers
                .entrySet()
                .removeIf(each -> each.getValue().step.isDone()
                        && own.machine()
                                .look(state -> state.find(
                                                each.getKey().target(),
                                                each.getKey().incarnation())
                                        == null));
        long room = AT_ONCE
                - transfers.values().stream()
                        .filter(transfer -> !transfer.step.isDone())
                        .count();
        var wanted = new HashSet<>(due);
        for (Map.Entry<Outbox, Transfer> each : List.copyOf(transfers.entrySet())) {
            Transfer transfer = each.getValue();
            TopicRoute route = router.proposer().machine().route(each.getKey().target());
            if (room > 0
                    && wanted.contains(each.getKey())
                    && transfer.step.isDone()
                    && now - transfer.resumeAt >= 0
                    && route != null
                    && isOpen(route)) {
                room--;
                transfers.remove(each.getKey());
                transfers.put(each.getKey(), transfer);
                transfer.step = TopicProposer.attempt(() ->
                                step(each.getKey(), transfer, route.shards().get(0)))
                        .exceptionally(failure -> pause(transfer));
                var unused = transfer.step.thenRun(task::wake);
            }
        }
        return !due.isEmpty();
    }

    private boolean isOpen(TopicRoute route) {
        String target = route.shards().get(0);
        return !route.behind().contains(target)
                && router.hasLeader(target)
                && router.proposer().host().whyNoRoom(target).isEmpty();
    }

    /**
     * An entry that the topic names, and that this outbox never had, is of an earlier outbox or from before a restore.
     * Or else this replica lags, as a former leader does; so it catches up before it concludes that all of its own are new.
     */
    private CompletableFuture<Boolean> step(Outbox outbox, Transfer transfer, String target) {
        Sequence known = transfer.known;
        record Look(boolean hasKnown, long first, EntryReader.Selection<StoredEntry> entries) {}
        Look look = own.machine().read(state -> {
            Topic topic = state.find(outbox.target(), outbox.incarnation());
            long first = topic == null ? Backlog.NONE : topic.replay().from(0);
            return topic == null || first == Backlog.NONE
                    ? new Look(false, first, EntryReader.Selection.none())
                    : new Look(
                            holds(topic, known),
                            first,
                            reader.select(
                                    state,
                                    topic,
                                    topic.replay()::from,
                                    first,
                                    BATCH_ENTRIES,
                                    BATCH_BYTES,
                                    position -> stored -> stored));
        });
        if (look.first() == Backlog.NONE) {
            return CompletableFuture.completedFuture(true);
        }
        if (look.hasKnown()) {
            return own.submitAndApply(
                            new RelayCommands.Delivered(outbox.target(), outbox.incarnation(), known.position()))
                    .thenApply(done -> true);
        }
        if (!transfer.caughtUp && !(known.outbox() == outbox.incarnation() && known.position() < look.first())) {
            return own.log().readBarrier(own.deadline()).thenApply(passed -> transfer.caughtUp = true);
        }
        var deliver = new RelayCommands.Deliver(
                outbox.target(), shard, known, outbox.incarnation(), look.first(), reader.readInOrder(look.entries()));
        return router.submit(target, deliver).thenApply(answer -> {
            transfer.known = Sequence.in(answer);
            transfer.caughtUp = false;
            return !transfer.known.equals(known) || pause(transfer);
        });
    }

    /** Whether this very entry is still in the outbox. A damaged one is taken for it, since the topic has a sound copy. */
    private static boolean holds(Topic outbox, Sequence entry) {
        try {
            return entry.outbox() == outbox.incarnation()
                    && outbox.replay().from(entry.position()) == entry.position()
                    && outbox.log().read(entry.position()).checksum() == entry.checksum();
        } catch (IOException damaged) {
            return true;
        }
    }

    private boolean pause(Transfer transfer) {
        transfer.resumeAt = own.platform().nanoTime() + PAUSE_NANOS;
        return false;
    }
}
