package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies that wait for credit in the publisher's memory, so that the publisher need not. At-least-once copies are
 * bounded by the broker's pending bytes; at-most-once copies, for a drop-oldest queue, by shedding the oldest.
 */
final class CreditQueue {
    private record Copy(QueuedEvent queuedEvent, @Nullable AckHandle handle) {}

    private final Outlet outlet;
    private final Credit credit;
    private final QueueShape shape;
    private final SheddingQueue<Copy> queue;

    /** Falls only after a copy has been passed on, so that a publisher that reads zero cannot overtake that copy. */
    private volatile int waiting;

    CreditQueue(Outlet outlet, Credit credit) {
        this.outlet = outlet;
        this.credit = credit;
        this.shape = outlet.shape();
        this.queue = new SheddingQueue<>(copy -> shape.slotsFor(copy.queuedEvent()));
    }

    /** Returns true with credit taken, and the caller passes the copy on; or false, having taken the copy over. */
    boolean takeOrJoin(QueuedEvent queuedEvent, @Nullable AckHandle handle) {
        if (waiting == 0
                && credit.tryTake(shape.slotsFor(queuedEvent), shape.roomFor(queuedEvent.priority(), outlet.share()))) {
            return true;
        }
        queuedEvent.hold();
        synchronized (this) {
            queue.add(queuedEvent.priority(), new Copy(queuedEvent, handle));
            waiting = queue.size();
            advance();
            int room = shape.roomFor(Priority.NORMAL, outlet.share());
            for (Copy oldest; handle == null && (oldest = queue.shedBeyond(room)) != null; ) {
                oldest.queuedEvent().release();
                outlet.drop(Counter.DROPPED_OLDEST);
            }
            waiting = queue.size();
        }
        outlet.onFull();
        if (outlet.isClosed()) {
            sweep();
        }
        return false;
    }

    void release(long slots) {
        credit.release(slots);
        if (waiting > 0) {
            advance();
        }
    }

    /** Drops the copies that are no longer wanted, or all of them once the outlet is closed. */
    void sweep() {
        boolean closed = outlet.isClosed();
        List<Copy> removed;
        synchronized (this) {
            removed = queue.removeIf(
                    copy -> closed || (copy.handle() != null && !copy.handle().isWanted()));
            waiting = queue.size();
        }
        for (Copy copy : removed) {
            copy.queuedEvent().release();
            outlet.drop(closed ? outlet.closedBy() : Counter.DROPPED_EXPIRED);
            if (copy.handle() != null) {
                copy.handle().settle(DeliveryOutcome.GONE);
            }
        }
    }

    int waiting() {
        return waiting;
    }

    long used() {
        return credit.used();
    }

    long released() {
        return credit.released();
    }

    private synchronized void advance() {
        int share = outlet.share();
        while (!outlet.isClosed() && credit.used() < shape.roomFor(Priority.HIGH, share)) {
            Copy next =
                    credit.used() < shape.roomFor(Priority.NORMAL, share) ? queue.poll() : queue.poll(Priority.HIGH);
            if (next == null) {
                break;
            }
            credit.take(shape.slotsFor(next.queuedEvent()));
            outlet.pass(next.queuedEvent(), next.handle());
            next.queuedEvent().release();
        }
        waiting = queue.size();
    }
}
