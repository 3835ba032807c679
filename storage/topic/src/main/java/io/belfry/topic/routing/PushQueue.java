package io.belfry.topic.routing;

import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.state.TopicRoute;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends this member's pushes to each topic in the order of their calls. They wait here while the topic is not known,
 * while its shards have yet to take its definition, while one needs a level that the log is not known to have, and
 * while a consumer that should get them has been declared and is not in force. Safe for any thread.
 */
public final class PushQueue implements AutoCloseable {
    private static final int MAX_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 256;
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final class Waiting {
        final PartitionedPush push;
        final long bytes;
        final long deadline;
        final CompletableFuture<List<UUID>> answer = new CompletableFuture<>();

        /** For the ticker: the look at the latest catalogue, and the attempt at the level. */
        @Nullable
        CompletableFuture<?> preparing;

        Waiting(PartitionedPush push, long deadline) {
            this.push = push;
            this.bytes = push.contents().stream()
                    .mapToLong(content -> OVERHEAD_BYTES + content.length)
                    .sum();
            this.deadline = deadline;
        }
    }

    private final TopicRouter router;
    private final TopicProposer proposer;
    private final Platform platform;
    private final Executor callbacks;
    private final PeriodicTask ticker;

    /** The topics whose pushes had to wait at the last look, so that more of those need not wake the ticker. */
    private volatile Set<String> stalled = Set.of();

    // Guarded by this.
    private final Set<Waiting> waiting = new LinkedHashSet<>();
    private long bytes;
    private int holds;
    private boolean closed;

    public PushQueue(TopicRouter router, Executor callbacks) {
        this.router = router;
        this.proposer = router.proposer();
        this.platform = proposer.platform();
        this.callbacks = callbacks;
        this.ticker = new PeriodicTask(platform, this::tick);
    }

    /** Gives the messages' ids. It waits only while too many pushes do. */
    public CompletableFuture<List<UUID>> submit(PartitionedPush push) {
        TopicRoute route;
        synchronized (this) {
            route = holds == 0 && waiting.isEmpty() ? proposer.machine().route(push.topic()) : null;
        }
        if (route != null && route.isSynced() && !needsLevel(push, route)) {
            return push.send(router, route);
        }
        Waiting last =
                new Waiting(push, platform.nanoTime() + proposer.deadline().toNanos());
        while (!tryAdd(last)) {
            platform.park(RECHECK_NANOS);
        }
        if (!stalled.contains(push.topic())) {
            ticker.start();
        }
        return last.answer;
    }

    /** Has later pushes wait until the result is closed, which must happen once. */
    public synchronized Registration hold() {
        holds++;
        return () -> {
            synchronized (this) {
                holds--;
            }
            ticker.wake();
        };
    }

    public synchronized boolean isHeld() {
        return holds > 0;
    }

    /** A topic's shards have taken its definition. It takes no lock. */
    public void wake() {
        ticker.wake();
    }

    @Override
    public synchronized void close() {
        closed = true;
        ticker.start();
    }

    private boolean needsLevel(PartitionedPush push, TopicRoute route) {
        return !route.isPlaced() && !proposer.host().isAtLevel() && push.needsLevelTwo();
    }

    private synchronized boolean tryAdd(Waiting last) {
        if (!closed && bytes + last.bytes <= MAX_BYTES) {
            bytes += last.bytes;
            return waiting.add(last);
        }
        if (closed
                || platform.nanoTime() - last.deadline >= 0
                || Thread.currentThread().isInterrupted()) {
            throw new QueueException(
                    Reason.UNAVAILABLE,
                    closed
                            ? "The topics have stopped."
                            : "Too many pushes wait for their shards on this member. Nothing was pushed.");
        }
        return false;
    }

    /**
     * A push leaves the queue only after it has been sent, so that no later call overtakes it. One that waits for the
     * default shard holds up the later ones for that shard, and none for another.
     */
    private boolean tick() {
        List<Waiting> all;
        boolean stopped;
        boolean held;
        synchronized (this) {
            all = List.copyOf(waiting);
            stopped = closed;
            held = holds > 0;
        }
        Set<String> blocked = new HashSet<>();
        boolean defaultBlocked = false;
        for (Waiting each : all) {
            TopicRoute route = proposer.machine().route(each.push.topic());
            boolean placed = route != null && route.isPlaced();
            if (stopped || platform.nanoTime() - each.deadline >= 0) {
                refuse(
                        each,
                        new QueueException(
                                Reason.UNAVAILABLE,
                                (stopped ? "The topics have stopped." : whyLate(route)) + " Nothing was pushed."));
            } else if (held
                    || blocked.contains(each.push.topic())
                    || (defaultBlocked && !placed)
                    || !trySend(each, route)) {
                blocked.add(each.push.topic());
                defaultBlocked |= !placed;
                continue;
            }
            synchronized (this) {
                waiting.remove(each);
                bytes -= each.bytes;
            }
        }
        stalled = blocked;
        if (stopped) {
            ticker.close();
        }
        return !all.isEmpty();
    }

    private static String whyLate(@Nullable TopicRoute route) {
        return "This member did not hear from a leader of the shard "
                + (route == null || route.isSynced()
                        ? "default"
                        : route.behind().get(0)) + " in time.";
    }

    /** Returns false if it has to wait. */
    private boolean trySend(Waiting first, @Nullable TopicRoute route) {
        if (route == null || needsLevel(first.push, route)) {
            return prepare(first);
        }
        if (route.isSynced()) {
            TopicProposer.pass(first.push.send(router, route), first.answer);
        }
        return route.isSynced();
    }

    /** Returns whether it has been refused. A blank member has no topic to push to, and must not found a shard for the level. */
    private boolean prepare(Waiting first) {
        CompletableFuture<?> preparing = first.preparing;
        if (preparing == null) {
            first.preparing = proposer.latest(
                            state -> state.require(first.push.topic()).isPlaced())
                    .thenCompose(placed -> placed || !first.push.needsLevelTwo()
                            ? CompletableFuture.completedFuture(0)
                            : proposer.reachLevel().thenApply(reached -> 0));
            var unused = first.preparing.whenComplete((reached, failure) -> ticker.wake());
        } else if (preparing.isDone()) {
            first.preparing = null;
            Throwable failure = preparing.handle((reached, thrown) -> thrown).join();
            if (failure != null) {
                refuse(first, TopicProposer.causeOf(failure));
                return true;
            }
        }
        return false;
    }

    private void refuse(Waiting push, Throwable why) {
        callbacks.execute(() -> push.answer.completeExceptionally(why));
    }
}
