package io.belfry.runtime.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * The bytes of the heap that everything under way on one member may take together. Holders count what they take and
 * give back. As it fills, every queue's room shrinks in proportion to what is still free, so the largest queues stop
 * growing first, and an empty one can always take an event (Choudhury and Hahne, Dynamic Queue Length Thresholds for
 * Shared-Memory Packet Switches, 1998). Safe for any thread.
 */
public final class MemoryBudget {
    /** The {@link #share} while there is no pressure. */
    public static final int WHOLE = 256;

    // Two totals, so that publishers and listeners do not write to one cache line.
    private final AtomicLong taken = new AtomicLong();
    private final LongAdder released = new LongAdder();

    /** A past value of {@link #released}, which is enough to show that there is no pressure. */
    private volatile long releasedSeen;

    private volatile long limit = Long.MAX_VALUE;

    public void setLimit(long bytes) {
        limit = bytes;
    }

    public long limit() {
        return limit;
    }

    /** The most that one queue may hold from one member. */
    public long maxQueueBytes() {
        return limit / 4;
    }

    public void take(long bytes) {
        taken.addAndGet(bytes);
    }

    public void release(long bytes) {
        released.add(bytes);
    }

    public long used() {
        long gone = released.sum();
        releasedSeen = gone;
        return taken.get() - gone;
    }

    /**
     * What queues may still share. The last eighth is left out: it is for the first event of an empty queue, and for
     * what other members had sent before they learnt of the pressure.
     */
    public long free() {
        return limit - limit / 8 - used();
    }

    /** The part of its room that a queue may fill now, from 0 to {@link #WHOLE}. */
    public int share() {
        long most = maxQueueBytes();
        if (taken.get() - releasedSeen <= limit - limit / 8 - most) {
            return WHOLE;
        }
        return (int) (Math.max(0, Math.min(most, free())) * WHOLE / most);
    }

    /**
     * Whether an event may be taken. The last sixteenth is for small ones, since nobody can take a large one back from a
     * listener that is blocked on it. One that is larger than the budget is taken while little else is held.
     */
    public boolean hasRoomFor(long bytes) {
        long most = bytes <= limit / 256 ? limit : Math.max(limit - limit / 16 - bytes, limit / 8);
        return taken.get() - releasedSeen < most || used() < most;
    }

    /** A queue's room under a share. It is never less than one, so that the queue goes on. */
    public static long narrow(long room, int share) {
        return share == WHOLE ? room : Math.max(1, room * share / WHOLE);
    }
}
