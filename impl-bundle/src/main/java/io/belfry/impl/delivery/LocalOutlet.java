package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.runtime.internal.Facilities;
import org.jspecify.annotations.Nullable;

/** The way from this member's publishers into one of its own subscriptions. */
final class LocalOutlet extends Outlet {
    private final Subscription subscription;
    private final Inbox inbox;
    private final CopySource atMostOnce = (slots, outcome) -> release(slots);

    LocalOutlet(Subscription subscription, Inbox inbox, QueueShape shape, Facilities facilities) {
        super(subscription.id(), shape, facilities);
        this.subscription = subscription;
        this.inbox = inbox;
    }

    @Override
    public void pass(QueuedEvent queuedEvent, @Nullable AckHandle handle) {
        CopySource origin = handle == null
                ? atMostOnce
                : (slots, outcome) -> {
                    releaseReliable(slots);
                    handle.settle(outcome);
                };
        subscription.enqueue((BudgetedEvent) queuedEvent, shape().slotsFor(queuedEvent), origin);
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
