package io.belfry.runtime.internal;

import java.util.concurrent.atomic.AtomicLong;

/** One holder's part of this member's memory budget. Safe for any thread, and no method blocks. */
public final class MemoryAccount {
    private final MemoryBudget memory;
    private final AtomicLong held = new AtomicLong();

    public MemoryAccount(MemoryBudget memory) {
        this.memory = memory;
    }

    /** The whole budget, in bytes. */
    public long budget() {
        return memory.limit();
    }

    /** What this holder has drawn. */
    public long held() {
        return held.get();
    }

    /** How much more all holders together may take; it can be negative. */
    public long free() {
        return memory.free();
    }

    /** How much of its usual room a holder may fill now. It is at least 1, so that the holder goes on. */
    public long narrow(long room) {
        return MemoryBudget.narrow(room, memory.share());
    }

    /** Draws bytes or, if they are negative, gives them back. */
    public void add(long bytes) {
        held.addAndGet(bytes);
        if (bytes > 0) {
            memory.take(bytes);
        } else {
            memory.release(-bytes);
        }
    }

    /** Draws bytes if the budget would take an event of that size. A small draw can succeed even when nothing is {@link #free}. */
    public boolean tryAdd(long bytes) {
        boolean room = memory.hasRoomFor(bytes);
        if (room) {
            add(bytes);
        }
        return room;
    }
}
