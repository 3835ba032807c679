package io.belfry.impl.routing;

import io.belfry.dispatcher.internal.flow.Outlet;

/**
 * How much one instance under {@code least-loaded} may have of this member's events: a few, and more the more it has
 * lately finished, so that a quick instance never waits for the network. Safe for any thread.
 */
final class LoadWindow {
    private static final int LEAST = 4;

    /** It looks back one to two ticks, so a quarter is at most 50 ms of work. */
    private static final int PROGRESS_PER_SLOT = 4;

    private volatile long tick;
    private volatile long completedBefore;
    private long completedAtTick;

    long size(Outlet outlet, long now) {
        long completed = outlet.completed();
        if (now != tick) {
            roll(now, completed);
        }
        return Math.min(
                outlet.shape().capacity(), LEAST + Math.max(0, completed - completedBefore) / PROGRESS_PER_SLOT);
    }

    private synchronized void roll(long now, long completed) {
        if (now > tick) {
            completedBefore = now == tick + 1 ? completedAtTick : completed;
            completedAtTick = completed;
            tick = now;
        }
    }
}
