package io.belfry.dispatcher.internal.link;

import io.belfry.runtime.internal.MemoryBudget;

/** How short of memory the two ends of a link are, so that each sends the other no more than it can hold. Safe for any thread. */
final class Backpressure {
    /** A notice may be lost, so it is repeated at each tick while it holds, and one that is not renewed has ended. */
    private static final int NOTICE_TICKS = 20;

    private final MemoryBudget memory;
    private final SimpleMessageDispatcher dispatcher;
    private volatile int told = MemoryBudget.WHOLE;
    private volatile int theirs = MemoryBudget.WHOLE;
    private int ticksLeft;

    Backpressure(MemoryBudget memory, SimpleMessageDispatcher dispatcher) {
        this.memory = memory;
        this.dispatcher = dispatcher;
    }

    /** The part of its room that a subscription on the other member can fill. */
    int theirShare() {
        return theirs;
    }

    synchronized void onNotice(LinkNotice.Pressure notice) {
        theirs = notice.share();
        ticksLeft = NOTICE_TICKS;
    }

    /** Reports a sharp fall in this member's share at once, since a flood can fill the memory budget between two ticks. */
    void afterFrame() {
        int share = memory.share();
        if (share < told - told / 4) {
            tell(share);
        }
    }

    synchronized void tick(boolean usable) {
        if (ticksLeft > 0 && --ticksLeft == 0) {
            theirs = MemoryBudget.WHOLE;
        }
        int share = memory.share();
        if (usable && Math.min(share, told) < MemoryBudget.WHOLE) {
            tell(share);
        }
    }

    private void tell(int share) {
        told = share;
        dispatcher.send(new LinkNotice.Pressure(share));
    }
}
