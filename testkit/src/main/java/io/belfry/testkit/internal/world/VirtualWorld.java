package io.belfry.testkit.internal.world;

import io.belfry.runtime.internal.Platform;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * A seeded virtual clock, and one thread for everything. Tasks run only while that thread is parked, each after a
 * random short delay, so a seed decides the whole order of events.
 */
public final class VirtualWorld implements World {
    private static final long EPOCH_MILLIS = 1_767_225_600_000L;
    private static final long MAX_JITTER_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private record Task(long due, long number, VirtualMachine machine, Runnable work) {}

    private final Random random;
    private final Queue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::due).thenComparingLong(Task::number));
    private final VirtualMachine own = new VirtualMachine(0);
    private long now;
    private long lastNumber;
    private long maxSkewMillis;
    private long maxListenerDelayNanos = MAX_JITTER_NANOS;

    public VirtualWorld(long seed) {
        // The first values of a Random are alike for neighbouring seeds, so the seed is stirred first.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** From now on each new machine's wall clock is off by up to this much. */
    public void skewClocks(Duration most) {
        maxSkewMillis = most.toMillis();
    }

    /** From now on application code waits up to this long for a thread, so that queues fill. */
    public void delayListeners(Duration most) {
        maxListenerDelayNanos = Math.max(MAX_JITTER_NANOS, most.toNanos());
    }

    @Override
    public Platform platform() {
        return own;
    }

    @Override
    public Machine newMachine() {
        return new VirtualMachine(random.nextLong(-maxSkewMillis, maxSkewMillis + 1));
    }

    @Override
    public Random random() {
        return random;
    }

    @Override
    public void close() {
        tasks.clear();
    }

    private final class VirtualMachine implements Machine {
        private final long skewMillis;
        private boolean halted;

        VirtualMachine(long skewMillis) {
            this.skewMillis = skewMillis;
        }

        @Override
        public long nanoTime() {
            return now;
        }

        @Override
        public long currentTimeMillis() {
            return EPOCH_MILLIS + skewMillis + TimeUnit.NANOSECONDS.toMillis(now);
        }

        /** Runs the next task, if it is due in time. */
        @Override
        public void park(long nanos) {
            Task next = tasks.peek();
            if (next == null || next.due() > now + nanos) {
                now += nanos;
                return;
            }
            tasks.remove();
            now = Math.max(now, next.due());
            if (!next.machine().halted) {
                next.work().run();
            }
        }

        @Override
        public void schedule(Runnable task, long delayNanos) {
            tasks.add(new Task(now + delayNanos, ++lastNumber, this, task));
        }

        @Override
        public Executor dispatchers() {
            return task -> schedule(task, random.nextLong(MAX_JITTER_NANOS));
        }

        @Override
        public Executor listeners() {
            return task -> schedule(task, random.nextLong(maxListenerDelayNanos));
        }

        @Override
        public void close() {
            // A stopped broker schedules nothing new.
        }

        @Override
        public void halt() {
            halted = true;
        }
    }
}
