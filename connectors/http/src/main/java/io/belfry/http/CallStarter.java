package io.belfry.http;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.WebThreads;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Starts the calls, on threads of its own, since a call waits while the shard has too many. It also bounds the bytes of
 * requests that are decoded and not yet committed. Only a whole, signed request comes here, so each waits for the shard
 * alone and never for a client. Those that wait do so in their spools.
 */
final class CallStarter {
    private static final int ROOM = Call.MAX_BODY;

    /** Bodies up to this size are not counted, so receives and deletes never wait behind publishers. OpenCalls limits their number. */
    private static final int SMALL = 8 << 10;

    private final Semaphore room = new Semaphore(ROOM);
    private final Executor small = WebThreads.pool("http-calls", 1, OpenCalls.MAX_OPEN);
    private final Executor large = WebThreads.pool("http-intake", 1, OpenCalls.MAX_OPEN);

    /** Runs the work, which must not throw, once its bytes are reserved or it is abandoned. Frees them when its stage completes. */
    void admit(int bytes, MemoryAccount memory, BooleanSupplier abandoned, Supplier<CompletionStage<?>> work) {
        try {
            if (bytes <= SMALL) {
                small.execute(() -> {
                    var unused = work.get();
                });
            } else {
                large.execute(() -> {
                    room.acquireUninterruptibly(bytes);
                    int drawn = draw(bytes, memory, abandoned);
                    work.get().whenComplete((result, failure) -> {
                        memory.add(-drawn);
                        room.release(bytes);
                    });
                });
            }
        } catch (RejectedExecutionException e) {
            throw new AwsFault(AwsError.UNAVAILABLE, "Too many requests are waiting for the shard. Try again.");
        }
    }

    private static int draw(int bytes, MemoryAccount memory, BooleanSupplier abandoned) {
        while (!abandoned.getAsBoolean()) {
            if (memory.tryAdd(bytes)) {
                return bytes;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        return 0;
    }
}
