package io.belfry.impl.handover;

import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.publishing.PendingPublishes;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What the handovers of one member work with.
 *
 * @param clock in nanoseconds. It stands still while this process is suspended, so that others do not look silent.
 * @param wake has a group's handover advanced soon, and never blocks
 */
record HandoverContext(
        String self,
        Facilities facilities,
        Supplier<Settings> settings,
        GlobalSubscriptionRegistry registry,
        RoutingUpdater routes,
        PendingPublishes pendingPublishes,
        LongSupplier clock,
        Consumer<GroupKey> wake) {
    long now() {
        return clock.getAsLong();
    }

    long absenceLimit() {
        return settings.get().absenceLimit().toNanos();
    }
}
