package io.belfry.impl.admin;

import io.belfry.api.admin.Counter;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.delivery.SubscriptionFigures;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the listeners that finish nothing although events wait for them. It samples once a second, which costs a delivery nothing, and
 * counts samples instead of time, so that a suspended JVM does not make listeners look blocked.
 */
final class BlockedListeners {
    private static final int PATIENCE_SECONDS = 5;

    private record Mark(long finished, long seconds) {}

    private final LocalInstances localInstances;
    private volatile Map<Long, Mark> marks = Map.of();

    BlockedListeners(LocalInstances localInstances) {
        this.localInstances = localInstances;
    }

    void everySecond() {
        Map<Long, Mark> next = new HashMap<>();
        localInstances.busy().forEach((number, figures) -> {
            Mark last = marks.get(number);
            long finished = finished(number, figures);
            next.put(number, new Mark(finished, last != null && last.finished() == finished ? last.seconds() + 1 : 0));
        });
        marks = next;
    }

    /** For how many seconds each blocked subscription has been so, by its number. */
    Map<Long, Long> seconds() {
        Map<Long, Mark> last = marks;
        Map<Long, Long> seconds = new HashMap<>();
        localInstances.busy().forEach((number, figures) -> {
            Mark mark = last.get(number);
            if (mark != null && mark.seconds() >= PATIENCE_SECONDS && mark.finished() == finished(number, figures)) {
                seconds.put(number, mark.seconds());
            }
        });
        return seconds;
    }

    /**
     * How many events the listener's thread has finished, failed ones included; other drops do not involve that thread. While stages
     * are open it stands for the oldest, so that one which hangs is found though others end.
     */
    private long finished(long number, SubscriptionFigures figures) {
        LocalInstance instance = localInstances.get(number);
        long oldest = instance == null ? -1 : instance.subscription().oldestOpenStage();
        return oldest >= 0
                ? oldest
                : figures.delivered()
                        + figures.dropped().getOrDefault(Counter.DROPPED_LISTENER_FAILED, 0L)
                        + figures.dropped().getOrDefault(Counter.DROPPED_UNDECODABLE, 0L)
                        + figures.dropped().getOrDefault(Counter.DROPPED_DECLINED, 0L);
    }
}
