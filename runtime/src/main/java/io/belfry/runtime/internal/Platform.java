package io.belfry.runtime.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/** Belfry's only source of time and threads. Safe for any thread. */
public interface Platform {
    /** Monotonic time, for deadlines. */
    long nanoTime();

    /** Wall-clock time, for timestamps and ids. */
    long currentTimeMillis();

    /** Suspends the caller, as {@link LockSupport#parkNanos(long)} does; it may return early. */
    void park(long nanos);

    /** Briefly suspends a task that expects more work at once, until it is unparked; or returns false if it should not. */
    default boolean linger(long nanos) {
        return false;
    }

    /** Runs a short task, which never blocks, after a delay. */
    void schedule(Runnable task, long delayNanos);

    /** A few threads that encode and send. No listener or callback runs on them. */
    Executor dispatchers();

    /** Threads for application code. A task that blocks there does not delay another. */
    Executor listeners();
}
