package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The account of one subscription. Safe for any thread. */
final class Ledger {
    // Each holds slots in its upper half and events in its lower, so that one atomic step moves both. Their
    // difference stays exact when they wrap around.
    private final AtomicLong entered = new AtomicLong();
    private final AtomicLong left = new AtomicLong();
    private final AtomicLong leftInTurn = new AtomicLong();

    private final AtomicLong delivered = new AtomicLong();
    private final AtomicInteger slowMarks = new AtomicInteger();
    private final Map<Counter, Long> dropped = new EnumMap<>(Counter.class);

    void enter(int slots) {
        entered.addAndGet(pack(slots));
    }

    void leave(int slots) {
        left.addAndGet(pack(slots));
    }

    /** Like {@link #leave}, for the inbox's thread alone, which needs no atomic step. */
    void leaveInTurn(int slots) {
        leftInTurn.lazySet(leftInTurn.get() + pack(slots));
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
        dropped.merge(reason, count, Long::sum);
    }

    void markSlow(boolean slow) {
        slowMarks.addAndGet(slow ? 1 : -1);
    }

    long heldEvents() {
        return held() & 0xFFFF_FFFFL;
    }

    long heldSlots() {
        return held() >>> Integer.SIZE;
    }

    synchronized Figures figures(long waitingOutside, boolean slowHere) {
        return new Figures(heldEvents() + waitingOutside, delivered.get(), dropped, slowHere || slowMarks.get() > 0);
    }

    private long held() {
        long gone = left.get() + leftInTurn.get();
        return entered.get() - gone;
    }

    private static long pack(int slots) {
        return (long) slots << Integer.SIZE | 1;
    }
}
