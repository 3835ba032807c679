package io.belfry.testkit.internal.log;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** How late and how lossy the calls between simulated replicas are. Safe for any thread. */
public final class SimulatedConditions {
    private static final long LATE_NANOS = TimeUnit.SECONDS.toNanos(8);

    private final Random random;
    private volatile double loss;
    private volatile long delayNanos = TimeUnit.MILLISECONDS.toNanos(1);

    SimulatedConditions(Random random) {
        this.random = random;
    }

    /** Sets the share of replies that are lost and of calls that come seconds late, and the longest delay of other messages. */
    public void set(double share, Duration delay) {
        loss = share;
        delayNanos = Math.max(1, delay.toNanos());
    }

    long delay() {
        return random.nextLong(delayNanos);
    }

    long delayOfCall() {
        return random.nextLong(random.nextDouble() < loss ? LATE_NANOS : delayNanos);
    }

    boolean losesReply() {
        return random.nextDouble() < loss;
    }
}
