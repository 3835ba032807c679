package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.HeldCopy;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import org.jspecify.annotations.Nullable;

/** A pending ack in its group's queue. */
record HeldAck(Facilities facilities, PendingPublish pendingPublish, PendingAck ack, long since) implements HeldCopy {
    HeldAck(Facilities facilities, PendingPublish pendingPublish, PendingAck ack) {
        this(facilities, pendingPublish, ack, facilities.platform().nanoTime());
    }

    @Override
    public @Nullable BrokerEvent event() {
        return pendingPublish.isSettled() || ack.outcome() != null
                ? null
                : pendingPublish.budgeted().event();
    }

    @Override
    public long sequence() {
        return pendingPublish.budgeted().event().sequence();
    }

    @Override
    public boolean isReliable() {
        return true;
    }

    @Override
    public void sendTo(GroupInstance instance) {
        boolean again = pendingPublish.hasHadCopy(ack);
        PendingAck.Copy copy = pendingPublish.release(ack, instance);
        if (copy != null) {
            facilities.counters().increment(Counter.CHOSEN);
            facilities.counters().add(Counter.CHOSEN_AGAIN, again ? 1 : 0);
            if (copy.outlet.admit(pendingPublish.budgeted(), copy)) {
                copy.outlet.pass(pendingPublish.budgeted(), copy);
            }
        }
    }

    @Override
    public void waitFor(GroupInstance owner) {
        pendingPublish.oweTo(ack, owner);
    }

    @Override
    public void abandon() {
        pendingPublish.strand(ack);
    }

    @Override
    public void skip() {
        facilities.counters().increment(Counter.FILTERED);
        pendingPublish.waive(ack, null);
    }

    @Override
    public void expire(String cause) {
        facilities.counters().increment(Counter.CHOSEN);
        facilities.counters().increment(Counter.DROPPED_UNCLAIMED);
        pendingPublish.waive(ack, cause);
    }
}
