package io.belfry.http;

import io.belfry.http.wire.Fault;
import io.belfry.http.wire.Problem;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Bounds the bytes of requests that are decoded and not yet committed. Only a whole, signed request comes here, so each
 * waits for the shard alone and never for a client. Those that wait do so in their spools, behind one thread.
 */
final class Intake {
    private static final int ROOM = 12 << 20;

    /** Not counted, so that receives and deletes pass any number of publishers. The limit on open requests bounds them. */
    private static final int SMALL = 8 << 10;

    /** Decoded on the server's own thread while there is room. */
    private static final int MEDIUM = 128 << 10;

    private final Semaphore room = new Semaphore(ROOM, true);
    private final Executor waiting;

    Intake(int maxWaiting) {
        waiting = new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(maxWaiting), task -> {
            var thread = new Thread(task, "belfry-http-intake");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Runs the work once there is room, which it keeps until the work's stage completes. The work must not throw. */
    void admit(int bytes, Supplier<CompletionStage<?>> work) {
        if (bytes <= SMALL) {
            var unused = work.get();
        } else if (bytes <= MEDIUM && !room.hasQueuedThreads() && room.tryAcquire(bytes)) {
            run(bytes, work);
        } else {
            try {
                waiting.execute(() -> {
                    room.acquireUninterruptibly(bytes);
                    run(bytes, work);
                });
            } catch (RejectedExecutionException e) {
                throw new Fault(Problem.UNAVAILABLE, "Too many large requests are waiting. Try again.");
            }
        }
    }

    private void run(int bytes, Supplier<CompletionStage<?>> work) {
        work.get().whenComplete((result, failure) -> room.release(bytes));
    }
}
