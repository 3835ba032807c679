package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.runtime.internal.Counters;
import io.belfry.runtime.internal.Facilities;
import org.jspecify.annotations.Nullable;

/** Counts what the groups decided about one event, alike under either guarantee. */
final class RoutingCounts {
    private RoutingCounts() {}

    static void chosen(Counters counters, int copies, int filtered) {
        if (copies > 0) {
            counters.add(Counter.CHOSEN, copies);
        }
        if (filtered > 0) {
            counters.add(Counter.FILTERED, filtered);
        }
    }

    static void selectorFailed(Facilities facilities, GroupInstance owner, String cause, @Nullable Throwable thrown) {
        facilities.warnings().warn("selector " + owner.id(), "An event was dropped: " + cause, thrown);
        owner.outlet(false).drop(Counter.DROPPED_SELECTOR_FAILED);
    }
}
