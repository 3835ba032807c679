package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One confirmation that an at-least-once event still awaits. If its instance closes or cannot be reached, a copy goes to another instance,
 * and the first copy to be confirmed ends the wait. Guarded by the lock of its {@code PendingPublish}.
 */
final class PendingAck {
    /** The event on its way to one instance. */
    final class Copy implements AckHandle {
        final GroupInstance instance;
        final Outlet outlet;
        boolean ended;

        /** Whether its instance failed or declined it, and did not just close. */
        boolean refused;

        private Copy(GroupInstance instance, boolean toRelay) {
            this.instance = instance;
            this.outlet = instance.outlet(toRelay);
            instance.countOpenCopies(1);
        }

        @Override
        public boolean isWanted() {
            return outcome == null && !pendingPublish.isSettled();
        }

        @Override
        public void settle(DeliveryOutcome result) {
            pendingPublish.onOutcome(PendingAck.this, this, result);
            instance.countOpenCopies(-1);
        }
    }

    private final PendingPublish pendingPublish;
    private final GroupKey group;
    private final boolean shared;
    private final List<Copy> copies = new ArrayList<>(1);
    private volatile @Nullable DeliveryOutcome outcome;
    private GroupInstance instance;
    private boolean optional;
    private long waitsUntil;

    /** Whether it waits in its group's queue, which then chooses its instance. */
    private boolean held;

    /** Makes one without a copy. It is {@code shared} if any instance of the group will do. */
    PendingAck(PendingPublish pendingPublish, GroupKey group, boolean shared, GroupInstance instance) {
        this.pendingPublish = pendingPublish;
        this.group = group;
        this.shared = shared;
        this.instance = instance;
    }

    boolean isShared() {
        return shared;
    }

    boolean isBinding() {
        return instance.entry().role() == SubscriptionEntry.Role.BINDING;
    }

    /**
     * Lets the receipt succeed without this ack and report the miss, since its instance was away before the event was published. A shared
     * ack waits until its group has ended, and any other until the given time.
     */
    void makeOptional(long until) {
        optional = true;
        waitsUntil = until;
    }

    boolean isHeld() {
        return held;
    }

    void setHeld(boolean inQueue) {
        held = inQueue;
    }

    boolean isOptional() {
        return optional;
    }

    boolean hasWaitedInVain(long now) {
        return optional && !shared && outcome == null && now - waitsUntil >= 0 && !isHopeful();
    }

    boolean hasOpenCopy() {
        return hasOpenCopyAt(any -> true);
    }

    boolean hasOpenCopyAt(Predicate<GroupInstance> where) {
        return copies.stream().anyMatch(copy -> !copy.ended && where.test(copy.instance));
    }

    GroupKey group() {
        return group;
    }

    List<Copy> copies() {
        return copies;
    }

    /** From now on the event is owed to that instance, whatever became of the one before. */
    void oweTo(GroupInstance to) {
        instance = to;
        optional = false;
    }

    Copy addCopy(GroupInstance to, boolean toRelay) {
        Copy copy = new Copy(to, toRelay);
        copies.add(copy);
        oweTo(to);
        return copy;
    }

    /** The instance that was chosen last. */
    GroupInstance instance() {
        return instance;
    }

    @Nullable
    DeliveryOutcome outcome() {
        return outcome;
    }

    void end(DeliveryOutcome result) {
        outcome = result;
    }

    /** Whether a confirmation can still come without choosing again. */
    boolean isHopeful() {
        return outcome == null && hasOpenCopyAt(GroupInstance::isReachable);
    }

    boolean hasTried(GroupInstance other) {
        return copies.stream().anyMatch(copy -> copy.instance.equals(other));
    }
}
