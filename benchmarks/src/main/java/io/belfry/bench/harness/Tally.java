package io.belfry.bench.harness;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A listener that counts events, and notices one that is lost, repeated, out of order or changed. */
public final class Tally {
    private static final int COMPARE_EVERY = 1_021;
    private static final long POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    /** The count sits amid unused slots, so that listeners on different cores do not share a cache line. */
    private static final int COUNT = 16;

    private final AtomicLongArray slots = new AtomicLongArray(2 * COUNT);
    private volatile @Nullable String fault;

    /** To be called by one thread at a time. */
    public void hear(PortStats event) {
        long due = slots.getAcquire(COUNT);
        if (event.sequence() != due) {
            note("got event " + event.sequence() + " when event " + due + " was due");
        } else if (due % COMPARE_EVERY == 0 && !event.equals(PortStats.numbered(due))) {
            note("got event " + due + " changed, as " + event);
        }
        slots.setRelease(COUNT, due + 1);
    }

    /**
     * Waits until exactly so many events have been heard.
     *
     * @param patience how long the count may stand still before the rest are taken as lost
     * @throws RunFailure if an event went astray
     */
    public void await(long total, Duration patience) {
        long heard = slots.getAcquire(COUNT);
        long lastProgress = System.nanoTime();
        while (heard < total && fault == null && System.nanoTime() - lastProgress < patience.toNanos()) {
            LockSupport.parkNanos(POLL_NANOS);
            long now = slots.getAcquire(COUNT);
            if (now != heard) {
                heard = now;
                lastProgress = System.nanoTime();
            }
        }
        if (fault != null) {
            throw new RunFailure("A listener " + fault + ".");
        }
        if (heard != total) {
            throw new RunFailure("A listener got " + heard + " events of " + total + ".");
        }
    }

    private void note(String what) {
        if (fault == null) {
            fault = what;
        }
    }
}
