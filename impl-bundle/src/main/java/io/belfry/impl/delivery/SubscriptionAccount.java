package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The account of one subscription. Safe for any thread. */
final class SubscriptionAccount {
    private static final int BYTES_PER_UNIT = 16;

    // Each holds units of bytes in its upper half and events in its lower, so that one atomic step moves both. Their
    // difference stays exact when they wrap around.
    private final AtomicLong entered = new AtomicLong();
    private final AtomicLong left = new AtomicLong();
    private final AtomicLong leftInTurn = new AtomicLong();

    private final AtomicLong delivered = new AtomicLong();
    private final AtomicInteger slowMarks = new AtomicInteger();

    /** Empty and shared until the first drop, since a map with room for every counter is a twentieth of a subscription. */
    private Map<Counter, Long> dropped = Map.of();

    void enter(BudgetedEvent budgeted) {
        entered.addAndGet(pack(budgeted));
    }

    /** Enters several events, given as the sum of their {@link #pack}s. */
    void enterPacked(long events) {
        entered.addAndGet(events);
    }

    void leave(BudgetedEvent budgeted) {
        left.addAndGet(pack(budgeted));
    }

    /** Like {@link #leave}, for the inbox's thread alone, which needs no atomic step. */
    void leaveInTurn(BudgetedEvent budgeted) {
        leftInTurn.lazySet(leftInTurn.get() + pack(budgeted));
    }

    /** For the inbox's thread alone. */
    void countDelivered() {
        delivered.lazySet(delivered.get() + 1);
    }

    /** In place of {@link #countDelivered}, for any thread. */
    void countDeliveredLater() {
        delivered.incrementAndGet();
    }

    synchronized void countDropped(Counter reason, long count) {
        dropped = dropped.isEmpty() ? new EnumMap<>(Counter.class) : dropped;
        dropped.merge(reason, count, Long::sum);
    }

    void markSlow(boolean slow) {
        slowMarks.addAndGet(slow ? 1 : -1);
    }

    long heldEvents() {
        return held() & 0xFFFF_FFFFL;
    }

    long heldBytes() {
        return (held() >>> Integer.SIZE) * BYTES_PER_UNIT;
    }

    /** A number that changes whenever the listener has returned from an event. */
    long progress() {
        return leftInTurn.get() + delivered.get();
    }

    synchronized SubscriptionFigures figures(long waitingOutside, boolean slowHere) {
        return new SubscriptionFigures(
                heldEvents() + waitingOutside, delivered.get(), dropped, slowHere || slowMarks.get() > 0);
    }

    private long held() {
        long gone = left.get() + leftInTurn.get();
        return entered.get() - gone;
    }

    static long pack(BudgetedEvent budgeted) {
        return ((budgeted.weight() + BudgetedEvent.COPY_BYTES) / BYTES_PER_UNIT) << Integer.SIZE | 1;
    }
}
