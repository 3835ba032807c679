package io.belfry.dispatcher.internal.flow;

import io.belfry.runtime.internal.Platform;
import java.util.concurrent.TimeUnit;

/** How much longer one publish may wait, shared by all the full queues that it meets. For one thread. */
public final class WaitBudget {
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Platform platform;
    private long leftNanos;

    public WaitBudget(Platform platform, long nanos) {
        this.platform = platform;
        this.leftNanos = nanos;
    }

    /**
     * Parks for a short while, or returns false when the time is used up. A pause of this whole process is not held
     * against the subscriber, which may have had no chance to drain.
     */
    boolean pause() {
        return pause(SLICE_NANOS);
    }

    /** The same with a shorter park, for one who will not be woken. */
    public boolean pause(long nanos) {
        if (leftNanos <= 0) {
            return false;
        }
        long start = platform.nanoTime();
        platform.park(Math.min(leftNanos, nanos));
        leftNanos -= Math.min(platform.nanoTime() - start, 2 * SLICE_NANOS);
        return true;
    }
}
