package io.belfry.dispatcher.internal.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Room in a queue, as two totals that only grow: slots taken and slots released. Taking and releasing are lock-free.
 * An event is let in while any room is left, so the last one may overshoot by its own size.
 */
public final class Credit {
    private final AtomicLong taken = new AtomicLong();
    private final AtomicLong released = new AtomicLong();
    private final List<Thread> waiters = new ArrayList<>();

    /** A past value of {@link #released}, which spares publishers from reading what the consumer keeps writing. */
    private volatile long releasedSeen;

    private volatile long wakeAt = Long.MAX_VALUE;

    public boolean tryTake(int slots, long room) {
        while (true) {
            long before = taken.get();
            if (before - releasedSeen >= room) {
                long current = released.get();
                if (before - current >= room) {
                    return false;
                }
                releasedSeen = current;
            }
            if (taken.compareAndSet(before, before + slots)) {
                return true;
            }
        }
    }

    /** Takes slots whether or not there is room, for one who has waited for it. */
    public void take(int slots) {
        taken.addAndGet(slots);
    }

    public void release(long slots) {
        if (released.addAndGet(slots) >= wakeAt) {
            wake();
        }
    }

    public long used() {
        long gone = released.get();
        return taken.get() - gone;
    }

    public long released() {
        return released.get();
    }

    /** The total of released slots at which only {@code slots} of those held now are left, for {@link #await}. */
    public long markLeaving(long slots) {
        return taken.get() - slots;
    }

    /** Waits until {@code mark} slots have been released in all. Returns false on a timeout, an interrupt or {@code hopeless}. */
    public boolean await(long mark, WaitBudget patience, BooleanSupplier hopeless) {
        Thread waiter = Thread.currentThread();
        try {
            do {
                enlist(waiter, mark);
                if (released.get() >= mark) {
                    return true;
                }
            } while (!waiter.isInterrupted() && !hopeless.getAsBoolean() && patience.pause());
            return false;
        } finally {
            synchronized (waiters) {
                waiters.remove(waiter);
            }
        }
    }

    /** Makes every waiter look again. */
    public void wake() {
        synchronized (waiters) {
            wakeAt = Long.MAX_VALUE;
            waiters.forEach(LockSupport::unpark);
            waiters.clear();
        }
    }

    private void enlist(Thread waiter, long mark) {
        synchronized (waiters) {
            if (!waiters.contains(waiter)) {
                waiters.add(waiter);
            }
            wakeAt = Math.min(wakeAt, mark);
        }
    }
}
