package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Cargo;
import io.belfry.dispatcher.internal.flow.Claim;
import io.belfry.dispatcher.internal.flow.Origin;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.runtime.internal.Facilities;
import org.jspecify.annotations.Nullable;

/** The way from this member's publishers into one of its own subscriptions. */
final class LocalOutlet extends Outlet {
    private final Subscription subscription;
    private final Inbox inbox;
    private final Origin atMostOnce = (slots, outcome) -> release(slots);

    LocalOutlet(Subscription subscription, Inbox inbox, QueueShape shape, Facilities facilities) {
        super(subscription.id(), shape, facilities);
        this.subscription = subscription;
        this.inbox = inbox;
    }

    @Override
    public void pass(Cargo cargo, @Nullable Claim claim) {
        Origin origin = claim == null
                ? atMostOnce
                : (slots, outcome) -> {
                    releaseReliable(slots);
                    claim.settle(outcome);
                };
        subscription.enqueue((Parcel) cargo, shape().slotsFor(cargo), origin);
    }

    @Override
    public void drop(Counter reason) {
        subscription.drop(reason);
    }

    @Override
    public long backlog() {
        return subscription.backlog();
    }

    /** A listener that publishes to its own full queue would be waiting for itself. */
    @Override
    protected @Nullable Counter obstacle() {
        return inbox.isCalledBy(Thread.currentThread()) ? Counter.DROPPED_FULL : null;
    }
}
