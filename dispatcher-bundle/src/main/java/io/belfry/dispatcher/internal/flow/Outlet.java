package io.belfry.dispatcher.internal.flow;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Overflow;
import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import io.belfry.runtime.internal.RateLimitedLog;
import org.jspecify.annotations.Nullable;

/**
 * The publishing member's end of one subscription, near or far. It decides whether a copy goes, waits or is dropped.
 * The two guarantees have separate credit, so that neither can crowd out the other. Safe for any thread.
 */
public abstract class Outlet {
    public enum Admission {
        /** Credit is taken, and the caller must pass the copy on. */
        TAKEN,
        /** The outlet has the copy, and passes it on when there is credit. */
        HELD,
        /** The copy is dropped and counted. */
        DROPPED,
        /** Nothing has happened; the caller may {@link #awaitRoom wait}. */
        FULL
    }

    /** How many capacities held copies may fill. A subscription takes that much from each member. */
    private static final int OVERDRAFT = 3;

    private final String subscription;
    private final RateLimitedLog warnings;
    private final MemoryBudget memory;
    private final QueueShape shape;
    private final Credit credit = new Credit();
    private final @Nullable CreditQueue newest;

    private volatile @Nullable CreditQueue reliable;
    private volatile @Nullable Counter closedBy;
    private volatile boolean slow;
    private volatile @Nullable Runnable onRelease;

    @SuppressWarnings("this-escape") // The line only keeps the reference, and reads the shape that is already set.
    protected Outlet(String subscription, QueueShape shape, Facilities facilities) {
        this.subscription = subscription;
        this.warnings = facilities.warnings();
        this.memory = facilities.memory();
        this.shape = shape;
        this.newest = shape.overflow() == Overflow.DROP_OLDEST ? new CreditQueue(this, credit) : null;
    }

    /** Sends one copy, whose credit is taken, on its way. Never blocks. */
    public abstract void pass(QueuedEvent queuedEvent, @Nullable AckHandle handle);

    /** Counts a copy that ends here. */
    public abstract void drop(Counter reason);

    /** How many events the subscription has yet to finish, as far as is known here. */
    public abstract long backlog();

    /** Why waiting for room would be in vain, if it would. */
    protected abstract @Nullable Counter obstacle();

    /** The part of the subscription's room that may be filled now. */
    protected int share() {
        return memory.share();
    }

    /** A copy has found the queue full. */
    protected void onFull() {}

    /** Has the credit of finished copies come back soon, though little is taken. */
    public void askForCredit() {}

    public final QueueShape shape() {
        return shape;
    }

    /** Admits an at-most-once copy. Never blocks. */
    public final Admission admit(QueuedEvent queuedEvent, boolean mayWait) {
        if (!queuedEvent.fits()) {
            drop(Counter.DROPPED_FULL);
            return Admission.DROPPED;
        }
        if (newest != null) {
            return newest.takeOrJoin(queuedEvent, null) ? unlessClosed(queuedEvent) : Admission.HELD;
        }
        if (credit.tryTake(shape.slotsFor(queuedEvent), shape.roomFor(queuedEvent.priority(), share()))) {
            return unlessClosed(queuedEvent);
        }
        onFull();
        Counter refusal = refusal();
        if (refusal == null && mayWait) {
            return Admission.FULL;
        }
        drop(refusal == null ? Counter.DROPPED_FULL : refusal);
        return Admission.DROPPED;
    }

    /** Admits an at-least-once copy: true if the caller must pass it on, false if the outlet has it. Never blocks. */
    public final boolean admit(QueuedEvent queuedEvent, AckHandle handle) {
        CreditQueue line = reliableLine();
        if (!line.takeOrJoin(queuedEvent, handle)) {
            return false;
        }
        if (isClosed()) {
            line.release(shape.slotsFor(queuedEvent));
            drop(closedBy());
            handle.settle(DeliveryOutcome.GONE);
            return false;
        }
        return true;
    }

    /**
     * Passes on an at-most-once copy that was admitted elsewhere and has waited there. Its publisher has gone on, so it
     * may overdraw the credit. Never blocks.
     */
    public final void passHeld(QueuedEvent queuedEvent) {
        boolean overdraws =
                newest == null && credit.tryTake(shape.slotsFor(queuedEvent), (long) OVERDRAFT * shape.capacity());
        if ((overdraws ? unlessClosed(queuedEvent) : admit(queuedEvent, false)) == Admission.TAKEN) {
            pass(queuedEvent, null);
        }
    }

    /** Takes the credit for at-most-once copies that are yet to come, if all of them have room. Never blocks. */
    public final boolean tryReserve(int slots) {
        return !slow && !isClosed() && credit.tryTake(slots, shape.capacity() - slots + 1L);
    }

    /** Sets what runs whenever credit has come back. It must not block. */
    public final void onRelease(Runnable action) {
        onRelease = action;
    }

    /** The slots of both guarantees that are taken, and the copies that wait for some. */
    public final long outstanding() {
        CreditQueue line = reliable;
        return credit.used() + (line == null ? 0 : line.used()) + waiting();
    }

    /** Whether at-most-once copies are on their way, or unfinished. */
    public final boolean hasAtMostOnce() {
        return credit.used() > 0 || (newest != null && newest.waiting() > 0);
    }

    /** The slots of both guarantees that have come back so far. */
    public final long completed() {
        CreditQueue line = reliable;
        return credit.released() + (line == null ? 0 : line.released());
    }

    /** The mark to wait for after {@link Admission#FULL}: half of the queue has drained. */
    public final long halfway() {
        return credit.markLeaving(Math.min(shape.capacity(), credit.used()) / 2);
    }

    /** Waits for the mark, and then admits or drops the copy. If the wait times out, the subscription is marked slow. */
    public final Admission awaitRoom(QueuedEvent queuedEvent, long mark, WaitBudget patience) {
        if (credit.await(mark, patience, () -> refusal() != null)) {
            credit.take(shape.slotsFor(queuedEvent));
            return unlessClosed(queuedEvent);
        }
        if (refusal() == null && !Thread.currentThread().isInterrupted()) {
            slow = true;
            credit.wake();
            warnings.warn(
                    "slow " + subscription,
                    "Subscription " + subscription + " is slow: events that find its queue full are dropped.");
        }
        return admit(queuedEvent, false);
    }

    /** Gives back the credit of at-most-once copies. */
    public final void release(long slots) {
        if (newest == null) {
            credit.release(slots);
        } else {
            newest.release(slots);
        }
        if (slow && credit.used() == 0) {
            slow = false;
        }
        released();
    }

    /** Gives back the credit of at-least-once copies. */
    public final void releaseReliable(long slots) {
        reliableLine().release(slots);
        released();
    }

    /** Drops the waiting copies whose receipts are settled. */
    public final void sweep() {
        CreditQueue line = reliable;
        if (line != null) {
            line.sweep();
        }
        if (newest != null && isClosed()) {
            newest.sweep();
        }
    }

    /** From now on every copy is dropped for this reason, the waiting ones too. */
    public final void close(Counter reason) {
        closedBy = reason;
        credit.wake();
        sweep();
    }

    public final boolean isClosed() {
        return closedBy != null;
    }

    public final boolean isSlow() {
        return slow;
    }

    /** How many copies wait here for credit. */
    public final int waiting() {
        CreditQueue line = reliable;
        return (line == null ? 0 : line.waiting()) + (newest == null ? 0 : newest.waiting());
    }

    /** Whether all credit is back. Once that holds for a closed outlet, nothing can pass through it again. */
    protected final boolean isDrained() {
        CreditQueue line = reliable;
        return credit.used() == 0 && (line == null || line.used() == 0);
    }

    protected final void clearSlow() {
        slow = false;
    }

    /** Makes waiting publishers look at {@link #obstacle} again. */
    protected final void wake() {
        credit.wake();
    }

    final Counter closedBy() {
        return requireNonNull(closedBy);
    }

    private void released() {
        Runnable action = onRelease;
        if (action != null) {
            action.run();
        }
    }

    /** Checked after the credit is taken, so that a closed outlet that is drained stays so. */
    private Admission unlessClosed(QueuedEvent queuedEvent) {
        Counter reason = closedBy;
        if (reason == null) {
            return Admission.TAKEN;
        }
        credit.release(shape.slotsFor(queuedEvent));
        drop(reason);
        return Admission.DROPPED;
    }

    private @Nullable Counter refusal() {
        if (isClosed()) {
            return closedBy;
        }
        if (shape.overflow() == Overflow.DROP_NEWEST) {
            return Counter.DROPPED_NEWEST;
        }
        return slow ? Counter.DROPPED_SLOW : obstacle();
    }

    private CreditQueue reliableLine() {
        CreditQueue line = reliable;
        if (line == null) {
            synchronized (credit) {
                line = reliable;
                if (line == null) {
                    line = new CreditQueue(this, new Credit());
                    reliable = line;
                }
            }
        }
        return line;
    }
}
