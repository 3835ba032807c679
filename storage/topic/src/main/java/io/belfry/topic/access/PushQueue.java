package io.belfry.topic.access;

import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.state.Push;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Sends this member's pushes in the order of their calls. They wait here while one needs a level that the log is not known to
 * have, or while a consumer that should get them has been declared and is not in force. Safe for any thread.
 */
public final class PushQueue implements AutoCloseable {
    private static final int MAX_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 256;

    private record Waiting(Push push, long bytes, long deadline, CompletableFuture<long[]> answer) {}

    private final TopicProposer proposer;
    private final Executor callbacks;
    private final PeriodicTask ticker;

    // Guarded by this.
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private long bytes;
    private int holds;
    private boolean closed;

    /** For the ticker: the attempt at the level that the first push waits for. */
    private @Nullable CompletableFuture<?> raising;

    public PushQueue(TopicProposer proposer, Executor callbacks) {
        this.proposer = proposer;
        this.callbacks = callbacks;
        this.ticker = new PeriodicTask(proposer.platform(), this::tick);
    }

    public CompletableFuture<long[]> submit(Push push) {
        boolean needsLevel = needsLevel(push);
        synchronized (this) {
            if (needsLevel || holds > 0 || !waiting.isEmpty()) {
                return enqueue(push);
            }
        }
        return proposer.submit(push);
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

    @Override
    public synchronized void close() {
        closed = true;
        ticker.start();
    }

    private boolean needsLevel(Push push) {
        return push.isKeyed() && !proposer.host().isAtLevel();
    }

    private CompletableFuture<long[]> enqueue(Push push) {
        long size = push.contents().stream()
                .mapToLong(content -> OVERHEAD_BYTES + content.length)
                .sum();
        if (closed || bytes + size > MAX_BYTES) {
            throw new QueueException(
                    Reason.UNAVAILABLE,
                    closed
                            ? "The topics have stopped."
                            : "Too many pushes wait for the shard on this member. Nothing was pushed.");
        }
        Waiting last = new Waiting(
                push, size, proposer.platform().nanoTime() + proposer.deadline().toNanos(), new CompletableFuture<>());
        waiting.add(last);
        bytes += size;
        ticker.start();
        return last.answer();
    }

    /** A push leaves the queue only after it has been sent, so that no later call overtakes it. */
    private boolean tick() {
        while (true) {
            Waiting first;
            boolean stopped;
            synchronized (this) {
                first = waiting.peek();
                stopped = closed;
            }
            if (first == null) {
                if (stopped) {
                    ticker.close();
                }
                return false;
            }
            if (stopped || proposer.platform().nanoTime() - first.deadline() >= 0) {
                refuse(
                        first,
                        new QueueException(
                                Reason.UNAVAILABLE,
                                (stopped ? "The topics have stopped." : "The shard had no leader in time.")
                                        + " Nothing was pushed."));
            } else if (isHeld() || !trySend(first)) {
                return true;
            }
            synchronized (this) {
                bytes -= waiting.remove().bytes();
            }
        }
    }

    /** Returns false if it has to wait. */
    private boolean trySend(Waiting first) {
        if (needsLevel(first.push())) {
            if (raising == null) {
                // A blank member has no topic to push to, and must not found a shard for that.
                raising = proposer.latest(state -> state.require(first.push().topic()))
                        .thenCompose(found -> proposer.reachLevel());
                var unused = raising.whenComplete((reached, failure) -> ticker.wake());
            }
            if (!raising.isDone()) {
                return false;
            }
            Throwable failure = raising.handle((reached, thrown) -> thrown).join();
            if (failure != null) {
                raising = null;
                refuse(first, TopicProposer.causeOf(failure));
                return true;
            }
        }
        raising = null;
        var unused = proposer.submit(first.push()).whenComplete((answer, failure) -> {
            if (failure == null) {
                first.answer().complete(answer);
            } else {
                first.answer().completeExceptionally(failure);
            }
        });
        return true;
    }

    private void refuse(Waiting push, Throwable why) {
        callbacks.execute(() -> push.answer().completeExceptionally(why));
    }
}
