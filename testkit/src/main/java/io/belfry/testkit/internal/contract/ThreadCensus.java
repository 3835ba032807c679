package io.belfry.testkit.internal.contract;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/**
 * Finds the threads that some work leaves behind. It runs the work in a thread group of its own, which new threads
 * inherit, so that tests in parallel and a server embedded in the test do not count.
 */
public final class ThreadCensus {
    /** A pool's thread lives on for a moment after the pool has terminated. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** Threads that the JDK starts on first use, for everybody. */
    private static final Pattern SHARED =
            Pattern.compile("ForkJoinPool\\.commonPool-.*|CompletableFutureDelayScheduler");

    private ThreadCensus() {}

    public static void assertNoneLeftBy(Callable<?> work) throws InterruptedException {
        ThreadGroup group = new ThreadGroup("provider-contract");
        FutureTask<?> task = new FutureTask<>(work);
        new Thread(group, task, "provider-contract").start();
        try {
            task.get();
        } catch (ExecutionException e) {
            throw new AssertionError(e.getMessage(), e);
        }
        Waits.until(
                GRACE,
                () -> "these threads to end after the close: " + living(group),
                () -> living(group).isEmpty());
    }

    private static List<String> living(ThreadGroup group) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> group.parentOf(thread.getThreadGroup()))
                .map(Thread::getName)
                .filter(name -> !SHARED.matcher(name).matches())
                .sorted()
                .toList();
    }
}
