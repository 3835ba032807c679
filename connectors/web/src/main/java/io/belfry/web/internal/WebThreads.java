package io.belfry.web.internal;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Makes the routes' pools, whose threads end when they are idle. */
public final class WebThreads {
    private static final int IDLE_SECONDS = 10;

    private WebThreads() {}

    /** Refuses a task while so many are waiting. */
    public static ExecutorService pool(String name, int threads, int waiting) {
        var pool = new ThreadPoolExecutor(
                threads, threads, IDLE_SECONDS, TimeUnit.SECONDS, new ArrayBlockingQueue<>(waiting), named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Starts a thread whenever none is free, so its user must bound the tasks. */
    public static ExecutorService onDemand(String name) {
        return Executors.newCachedThreadPool(named(name));
    }

    public static ScheduledExecutorService timer(String name) {
        var timer = new ScheduledThreadPoolExecutor(1, named(name));
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return timer;
    }

    /** Gives a pool that has been shut down a moment to send its last answers. */
    public static void awaitEnd(ExecutorService pool) {
        try {
            var unused = pool.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, "belfry-" + name);
            thread.setDaemon(true);
            // JAAS loads Karaf's login module through this loader. The inherited one would pin the web container's
            // bundle.
            thread.setContextClassLoader(WebThreads.class.getClassLoader());
            return thread;
        };
    }
}
