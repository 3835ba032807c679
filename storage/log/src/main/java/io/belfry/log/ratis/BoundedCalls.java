package io.belfry.log.ratis;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.apache.ratis.protocol.RaftClientReply;

/** Calls Ratis on threads that can be given up: even its asynchronous calls may block for good if their replica closes. Safe for any thread. */
final class BoundedCalls {
    private static final int MAX_CALLERS = 16;

    /** Turns a reply into its answer. */
    interface Reading<T> {
        T read(RaftClientReply reply) throws IOException;
    }

    private final Executor executor;
    private final Semaphore callers = new Semaphore(MAX_CALLERS);

    BoundedCalls(Executor executor) {
        this.executor = executor;
    }

    /** Cancelling the stage interrupts a call that is still blocked. */
    <T> CompletableFuture<T> start(Callable<CompletableFuture<RaftClientReply>> call, Reading<T> reading) {
        if (!callers.tryAcquire()) {
            return CompletableFuture.failedFuture(new IOException("too many earlier calls are blocked"));
        }
        CompletableFuture<T> answer = new CompletableFuture<>();
        FutureTask<Void> task = new FutureTask<>(() -> relay(call, reading, answer), null);
        var unused = answer.whenComplete((value, failure) -> task.cancel(answer.isCancelled()));
        executor.execute(() -> {
            task.run();
            callers.release();
        });
        return answer;
    }

    RaftClientReply await(Callable<CompletableFuture<RaftClientReply>> call) throws IOException {
        CompletableFuture<RaftClientReply> reply = start(call, same -> same);
        try {
            return reply.get(RatisTuning.CALL.getDuration(), RatisTuning.CALL.getUnit());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(e);
        } finally {
            reply.cancel(true);
        }
    }

    private static <T> void relay(
            Callable<CompletableFuture<RaftClientReply>> call, Reading<T> reading, CompletableFuture<T> answer) {
        try {
            var unused = call.call().whenComplete((reply, failure) -> {
                try {
                    if (failure != null) {
                        throw new IOException(failure);
                    }
                    answer.complete(reading.read(reply));
                } catch (IOException | RuntimeException e) {
                    answer.completeExceptionally(e);
                }
            });
        } catch (Exception e) {
            answer.completeExceptionally(e);
        }
    }
}
