package io.belfry.runtime.internal;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The system's clock and real daemon threads. All but one of each pool end when they have been idle for a while. */
public class ThreadPlatform implements Platform, AutoCloseable {
    private static final int MAX_LISTENER_THREADS = 4096;
    private static final int MAX_DISPATCHER_THREADS = 4;
    private static final long IDLE_SECONDS = 30;
    private static final long MAX_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final ScheduledThreadPoolExecutor timer;
    private final ThreadPoolExecutor dispatchers;
    private final ThreadPoolExecutor listeners;
    private final int cores = Runtime.getRuntime().availableProcessors();
    private final AtomicInteger lingering = new AtomicInteger();

    /** The work queues need no bound of their own: each link and each inbox has at most one task waiting. */
    public ThreadPlatform() {
        this("belfry-", ThreadPlatform.class.getClassLoader());
    }

    /** Creates a platform whose threads have this name prefix and context class loader. */
    public ThreadPlatform(String prefix, ClassLoader loader) {
        timer = new ScheduledThreadPoolExecutor(
                1, threads(prefix + "timer", loader), new ThreadPoolExecutor.DiscardPolicy());

        dispatchers = elastic(Math.min(MAX_DISPATCHER_THREADS, cores), threads(prefix + "dispatcher", loader));
        listeners = elastic(MAX_LISTENER_THREADS, threads(prefix + "listener", loader));
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public void park(long nanos) {
        LockSupport.parkNanos(this, nanos);
    }

    /** Refuses while a link waits for a thread. The pause grows with the lingering tasks per core, or cores would only wake them. */
    @Override
    public boolean linger(long nanos) {
        if (!dispatchers.getQueue().isEmpty()) {
            return false;
        }
        int others = lingering.getAndIncrement();
        park(Math.min(MAX_LINGER_NANOS, nanos * (1 + 2L * others / cores)));
        lingering.decrementAndGet();
        return true;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Timer tasks catch what they throw.
    public void schedule(Runnable task, long delayNanos) {
        timer.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public Executor dispatchers() {
        return dispatchers;
    }

    @Override
    public Executor listeners() {
        return listeners;
    }

    /** Lets running tasks finish. A listener that is blocked keeps its thread until it returns. */
    @Override
    public void close() {
        timer.shutdownNow();
        dispatchers.shutdown();
        listeners.shutdown();
    }

    /** A pool that prefers an idle thread, then a new one, and queues only at its limit. */
    private static ThreadPoolExecutor elastic(int maxThreads, ThreadFactory threads) {
        HandOff queue = new HandOff();

        return new ThreadPoolExecutor(1, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, queue, threads, (task, pool) -> {
            if (pool.isShutdown()) {
                // The last steps of stopping, such as failing a receipt, must still happen.
                threads.newThread(task).start();
            } else {
                queue.enqueue(task);
            }
        });
    }

    private static final class HandOff extends LinkedTransferQueue<Runnable> {
        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }

        /** Not {@code put} or {@code add}, which in some JDKs call {@link #offer} and ignore its refusal. */
        void enqueue(Runnable task) {
            super.offer(task);
        }
    }

    /**
     * A thread is often started by an application's call. It must inherit nothing from that caller (context class
     * loader, inheritable thread locals, access control context), or it would pin the caller's bundle.
     */
    @SuppressWarnings("removal")
    private static ThreadFactory threads(String name, ClassLoader loader) {
        AtomicInteger numbers = new AtomicInteger();
        return task -> AccessController.doPrivileged((PrivilegedAction<Thread>) () -> {
            Thread thread = new Thread(null, task, name + "-" + numbers.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        });
    }
}
