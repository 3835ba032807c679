package io.belfry.impl.subscribing;

import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.handover.LocalOwners;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks and makes this member's subscriptions. Safe for any thread. */
public final class Subscriptions {
    private final SubscriptionParts parts;
    private final RoutingUpdater routes;

    public Subscriptions(
            LinkTable links,
            Facilities facilities,
            Supplier<Settings> settings,
            LocalInstances localInstances,
            GlobalSubscriptionRegistry registry,
            RoutingUpdater routes,
            EventPublisher publisher,
            LocalOwners owners,
            DurableInstances durables) {
        this.routes = routes;
        parts = new SubscriptionParts(
                links,
                facilities,
                settings,
                localInstances,
                registry,
                publisher,
                owners,
                durables,
                new InstanceNumbers(),
                new MemberClaimTable(registry, facilities),
                new AtomicLong());
    }

    public MemberClaimTable memberClaims() {
        return parts.memberClaims();
    }

    /** An inbox that outlives the subscriptions that share it. */
    Inbox sharedInbox() {
        return parts.newInbox(null, null);
    }

    boolean hasOtherMembers() {
        return !parts.settings().get().others().isEmpty();
    }

    synchronized ListenerHandle register(
            SubscriptionRequest request, @Nullable Inbox shared, Consumer<TwoStepRegistration> onEnd) {
        String filter = request.filterJson();
        for (ListenerSpec<?> callback : request.callbacks()) {
            if (callback instanceof DurableCallback<?> stored) {
                parts.durables().check(request, stored);
            }
        }
        request.checkOptions();
        parts.owners().check(request.policy());
        request.callbacks().forEach(callback -> refuseSharedDefaultName(request, request.keyOf(callback)));
        ListenerHandle handle = new ListenerHandle(parts, request, onEnd);
        handle.open(request, filter, shared);
        return handle;
    }

    /** Two listeners that merely come from one class would otherwise split the events, or follow each other's policy. */
    private void refuseSharedDefaultName(SubscriptionRequest request, GroupKey key) {
        Policy policy = request.policy();
        GroupInstance other = request.group() == null
                ? routes.table()
                        .instancesOf(key)
                        .filter(GroupInstance::isLocal)
                        .findFirst()
                        .orElse(null)
                : null;
        if (other != null && (policy.picks() || policy.kind() != other.policy().kind())) {
            throw new IllegalStateException("Bundle " + request.bundle() + " already has a listener for "
                    + key.type() + " with the policy " + other.policy().word() + " under the default group name "
                    + key.name() + ". Give each a name with group(...).");
        }
    }
}
