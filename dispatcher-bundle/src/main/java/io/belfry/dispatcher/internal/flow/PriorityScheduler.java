package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import org.jspecify.annotations.Nullable;

/** Says which priority is served next: the highest, unless a lower one has been passed over too often. For one thread. */
final class PriorityScheduler {
    /** A waiting priority is served at least once in about this many turns. */
    static final int SHARE = 16;

    private int normalPassedOver;
    private int lowPassedOver;

    /** Takes a turn, given which priorities have something waiting. */
    @Nullable
    Priority next(boolean high, boolean normal, boolean low) {
        if (low && (!(high || normal) || ++lowPassedOver >= SHARE)) {
            lowPassedOver = 0;
            return Priority.LOW;
        }
        if (normal && (!high || ++normalPassedOver >= SHARE)) {
            normalPassedOver = 0;
            return Priority.NORMAL;
        }
        return high ? Priority.HIGH : null;
    }
}
