package io.belfry.queue.client;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.model.internal.MemoryAccount;
import io.belfry.queue.state.Command;
import io.belfry.queue.state.QueueMachine;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps the queue's commands out of a log that has never had a topic or a bucket, and answers them here. Members of a
 * release without the queue would stop at such a command, and a mere receive must not do that. Safe for any thread.
 */
public final class Gate {

    private static final int OVERHEAD_BYTES = 512;

    private final QueueMachine machine;
    private final MemoryAccount memory;
    private final AtomicLong waitingBytes = new AtomicLong();

    /** Completes when the last command that had to wait has gone on, so that none overtakes it. */
    private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(0);

    public Gate(QueueMachine machine, MemoryAccount memory) {
        this.memory = memory;
        this.machine = machine;
    }

    @SuppressWarnings(
            "FutureReturnValueIgnored") // The inner stage is composed with, after the outer has kept the order.
    CompletableFuture<byte[]> pass(
            Command command, Supplier<CompletableFuture<?>> barrier, Function<byte[], CompletableFuture<byte[]>> send) {
        byte[] bytes = command.encode();
        if (command.mayBeFirst() || (machine.hasBeenUsed() && last.isDone())) {
            return send.apply(bytes);
        }
        int weight = bytes.length + OVERHEAD_BYTES;
        if (waitingBytes.addAndGet(weight) > memory.budget() / 2 || !memory.tryAdd(weight)) {
            waitingBytes.addAndGet(-weight);
            return CompletableFuture.failedFuture(new QueueException(
                    Reason.UNAVAILABLE, "Too many calls are waiting for this member's replica to catch up."));
        }
        CompletableFuture<?> caughtUp = machine.hasBeenUsed() ? CompletableFuture.completedFuture(0) : barrier.get();
        return enqueue(
                        caughtUp,
                        () -> machine.hasBeenUsed()
                                ? send.apply(bytes)
                                : CompletableFuture.completedFuture(machine.answerWithoutTopics(command)))
                .whenComplete((sent, failure) -> {
                    waitingBytes.addAndGet(-weight);
                    memory.add(-weight);
                })
                .thenCompose(Function.identity());
    }

    private synchronized <T> CompletableFuture<T> enqueue(CompletableFuture<?> caughtUp, Supplier<T> step) {
        CompletableFuture<T> taken =
                last.handle((value, failure) -> 0).thenCombine(caughtUp, (turn, current) -> step.get());
        last = taken;
        return taken;
    }
}
