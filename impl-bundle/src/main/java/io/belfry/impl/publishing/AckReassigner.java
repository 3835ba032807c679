package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.runtime.internal.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Finds another instance for a pending ack whose instance has closed or cannot be reached. It sends a copy to the first one that the group
 * chooses and that has not been sent the event. For one thread.
 */
final class AckReassigner implements Choice {
    private final Counters counters;
    private final PendingPublish pendingPublish;
    private final PendingAck ack;
    private final GroupInstance lost;
    private boolean found;

    AckReassigner(Counters counters, PendingPublish pendingPublish, PendingAck ack) {
        this.counters = counters;
        this.pendingPublish = pendingPublish;
        this.ack = ack;
        this.lost = pendingPublish.instanceOf(ack);
    }

    @Override
    public boolean considers(GroupInstance instance) {
        return !pendingPublish.hasTried(ack, instance);
    }

    @Override
    public boolean standsIn() {
        return true;
    }

    /** Where every instance gets its own copy, only the lost one's successor can stand in for it. */
    @Override
    public void take(Group group, GroupInstance instance, boolean toRelay) {
        if (found || !(group.policy().picks() || ack.isShared() || ack.isBinding() || instance.hasSeatOf(lost))) {
            return;
        }
        PendingAck.Copy copy = pendingPublish.addCopy(ack, instance, toRelay);
        if (copy != null) {
            found = true;
            counters.increment(Counter.CHOSEN);
            counters.increment(Counter.CHOSEN_AGAIN);
            if (copy.outlet.admit(pendingPublish.budgeted(), copy)) {
                copy.outlet.pass(pendingPublish.budgeted(), copy);
            }
        }
    }

    @Override
    public void miss(Group group, GroupInstance instance, boolean toRelay) {
        // The ack stays pending, and is tried again when an instance or a member returns.
    }

    @Override
    public void fail(Group group, GroupInstance instance, String cause, @Nullable Throwable thrown) {
        // The ack stays pending on its last instance, which the receipt names if the deadline passes.
    }
}
