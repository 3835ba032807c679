package io.belfry.impl.subscribing;

import io.belfry.api.Listener;
import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.impl.delivery.AsyncOptions;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.handover.LocalOwners;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all of this member's subscriptions are made of. */
record SubscriptionParts(
        LinkTable links,
        Facilities facilities,
        Supplier<Settings> settings,
        LocalInstances localInstances,
        GlobalSubscriptionRegistry registry,
        EventPublisher publisher,
        LocalOwners owners,
        DurableInstances durables,
        InstanceNumbers seats,
        MemberClaimTable memberClaims,
        AtomicLong lastNumber) {
    Inbox newInbox(@Nullable Listener listener, @Nullable AsyncOptions async) {
        return new Inbox(facilities, () -> settings.get().listenerAttempts(), listener, async);
    }
}
