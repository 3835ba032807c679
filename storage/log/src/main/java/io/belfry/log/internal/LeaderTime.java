package io.belfry.log.internal;

import io.belfry.runtime.internal.Platform;

/**
 * When the leader took an entry into the log. This is the only way in which time enters the state.
 *
 * @param run names the monotonic clock; readings of different runs cannot be compared
 */
public record LeaderTime(long run, long monotonicMillis, long wallMillis) {
    public static LeaderTime now(long run, Platform clock) {
        return new LeaderTime(run, Math.floorDiv(clock.nanoTime(), 1_000_000), clock.currentTimeMillis());
    }
}
