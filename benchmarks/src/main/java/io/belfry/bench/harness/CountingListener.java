package io.belfry.bench.harness;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A listener that counts events, and notices one that is lost, repeated, out of order or changed. */
public final class CountingListener {
    /** How long a count may stand still before the rest are taken as lost. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int COMPARE_EVERY = 1_021;
    private static final long POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    /** The count sits amid unused slots, so that listeners on different cores do not share a cache line. */
    private static final int COUNT = 16;

    private final AtomicLongArray slots = new AtomicLongArray(2 * COUNT);
    private final long first;
    private final long stride;
    private final @Nullable Consumer<NetworkEvent> reaction;
    private volatile @Nullable String fault;

    /** Expects every event. */
    public CountingListener() {
        this(0, 1, null);
    }

    private CountingListener(long first, long stride, @Nullable Consumer<NetworkEvent> reaction) {
        this.first = first;
        this.stride = stride;
        this.reaction = reaction;
    }

    /** Expects every event, and does something with each before it counts. */
    public static CountingListener reacting(Consumer<NetworkEvent> reaction) {
        return new CountingListener(0, 1, reaction);
    }

    /** Expects only the events of one switch. */
    public static CountingListener ofSwitch(int number) {
        return new CountingListener(number, PortStats.SWITCHES, null);
    }

    /** To be called by one thread at a time. */
    public void hear(NetworkEvent event) {
        if (reaction != null) {
            reaction.accept(event);
        }
        long heard = slots.getAcquire(COUNT);
        long due = first + heard * stride;
        if (event.sequence() != due) {
            note("got event " + event.sequence() + " when event " + due + " was due");
        } else if (heard % COMPARE_EVERY == 0
                && !event.toText()
                        .equals((stride == 1 ? NetworkEvent.numbered(due) : PortStats.numbered(due)).toText())) {
            note("got event " + due + " changed, as " + event);
        }
        slots.setRelease(COUNT, heard + 1);
    }

    public long heard() {
        return slots.getAcquire(COUNT);
    }

    /** Waits until exactly so many events have been heard, with the usual patience. */
    public void await(long total) {
        await(total, PATIENCE);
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
