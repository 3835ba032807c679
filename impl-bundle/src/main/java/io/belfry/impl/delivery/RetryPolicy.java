package io.belfry.impl.delivery;

import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** How often a listener is called with an event that it fails, and how long the pauses are. */
record RetryPolicy(IntSupplier attemptsAllowed) {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MAX_DOUBLINGS = 5;

    static long pauseAfter(int earlierFailures) {
        return FIRST_PAUSE_NANOS << Math.min(earlierFailures, MAX_DOUBLINGS);
    }

    boolean isLast(Delivery delivery, int earlierFailures) {
        return !delivery.budgeted().isReliable() || earlierFailures + 1 >= attemptsAllowed.getAsInt();
    }
}
