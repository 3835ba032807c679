package io.belfry.cluster;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting for something that another process does. */
public final class Polling {
    private static final long POLL_MILLIS = 50;

    private Polling() {}

    /** Returns whether the condition came to hold in time. */
    public static boolean holdsWithin(Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        long pause = POLL_MILLIS;
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                return false;
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ClusterException("Interrupted.", e);
            }
            pause = Math.min(pause + POLL_MILLIS / 2, 5 * POLL_MILLIS);
        }
        return true;
    }
}
