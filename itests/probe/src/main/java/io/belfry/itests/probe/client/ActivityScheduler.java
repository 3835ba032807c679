package io.belfry.itests.probe.client;

import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.Phase;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.workload.Refusals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Repeats a client's activities, each in its phase. It waits for no answer, but limits each activity's outstanding calls. */
final class ActivityScheduler {
    private static final int TICK_MILLIS = 100;
    private static final int MAX_OPEN = 48;
    private static final int SURVEY_MILLIS = 600;

    private final Path folder;
    private final Journal journal;
    private final Random random;
    private final int slowness;
    private final List<Activity> activities = new ArrayList<>();
    private final List<Runnable> duties = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile Phase phase = Phase.REST;

    /** The pauses of all work are multiplied by {@code slowness}. */
    ActivityScheduler(Path folder, Journal journal, Random random, int slowness) {
        this.slowness = slowness;
        this.folder = folder;
        this.journal = journal;
        this.random = random;
        threads.add(new Thread(() -> repeat(this::tick), "probe-client"));
    }

    void always(Runnable duty) {
        duties.add(duty);
    }

    void every(Phase when, int millis, Supplier<CompletionStage<?>> step) {
        Activity activity = add(when == Phase.WORK ? millis * slowness : millis, step);
        always(() -> activity.stepIf(when));
    }

    /** For work that may block. */
    void onItsOwnThread(int millis, Supplier<CompletionStage<?>> step) {
        Activity activity = add(millis * slowness, step);
        threads.add(new Thread(() -> repeat(() -> activity.stepIf(Phase.WORK)), "probe-publisher"));
    }

    void atRest(Supplier<CompletionStage<?>> step) {
        Activity activity = add(SURVEY_MILLIS, step);
        always(() -> {
            if (activities.stream().allMatch(each -> each.open.get() == 0)) {
                activity.stepIf(Phase.REST);
            }
        });
    }

    void start() {
        threads.forEach(Thread::start);
    }

    void stop() throws InterruptedException {
        stopped.countDown();
        for (Thread thread : threads) {
            thread.join(TimeUnit.SECONDS.toMillis(10));
        }
    }

    private Activity add(int millis, Supplier<CompletionStage<?>> step) {
        Activity activity = new Activity(millis, step);
        activities.add(activity);
        return activity;
    }

    private void tick() {
        try {
            phase = Phase.in(folder);
        } catch (IOException e) {
            stopped.countDown();
        }
        duties.forEach(Runnable::run);
    }

    private void repeat(Runnable task) {
        try {
            do {
                try {
                    task.run();
                } catch (RuntimeException e) {
                    report(e);
                }
            } while (!stopped.await(TICK_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(Throwable failure) {
        if (stopped.getCount() > 0 && Refusals.outcomeOf(failure).isEmpty()) {
            journal.note(new RunFact.Surprise("a call ended in " + Refusals.causeOf(failure)));
        }
    }

    private final class Activity {
        final AtomicInteger open = new AtomicInteger();
        private final int millis;
        private final Supplier<CompletionStage<?>> step;
        private long due = System.nanoTime();

        Activity(int millis, Supplier<CompletionStage<?>> step) {
            this.millis = millis;
            this.step = step;
        }

        /** Runs one step if it is due. It counts as open before the phase is read, so that no survey begins in between. */
        void stepIf(Phase wanted) {
            CompletionStage<?> stage = CompletableFuture.completedFuture(null);
            try {
                if (open.incrementAndGet() <= MAX_OPEN && phase == wanted && System.nanoTime() - due >= 0) {
                    due = System.nanoTime()
                            + TimeUnit.MILLISECONDS.toNanos(millis / 4 + random.nextInt(millis * 5 / 4));
                    stage = step.get();
                }
            } finally {
                var unused = stage.whenComplete((result, failure) -> {
                    if (failure != null) {
                        report(failure);
                    }
                    open.decrementAndGet();
                });
            }
        }
    }
}
