package io.belfry.mdsal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queue and the thread that publish one type to Belfry. The queue is short, to hold up a fast application. But incoming notifications
 * also pass through MD-SAL's queue for {@link Outbound}, and outgoing ones may be waiting for room behind incoming ones, here or on another
 * member. To avoid that deadlock, the queue grows while {@link Inbound} waits for a notification to pass. Safe for any thread.
 */
final class TypeSender {
    static final int ROOM = 32;
    /** Enough for MD-SAL's current batch, its queue at the default depth, and what enters that queue ahead of a waiting put. */
    static final int STRETCHED_ROOM = 3 * 65_536;

    private final ExecutorService thread = new ThreadPoolExecutor(
            0,
            1,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(STRETCHED_ROOM),
            Thread.ofPlatform().daemon().name("belfry-mdsal-out").factory());

    private int waiting;
    private int putting;
    private @Nullable Republished awaited;

    /** Waits for room, and returns false if it has stopped or was interrupted. */
    synchronized boolean add(Runnable sending) {
        try {
            while (!thread.isShutdown() && waiting >= (isStretched() ? STRETCHED_ROOM : ROOM)) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        if (thread.isShutdown()) {
            return false;
        }
        thread.execute(() -> {
            try {
                sending.run();
            } finally {
                leave();
            }
        });
        waiting++;
        return true;
    }

    /** Enlarges the queue to take all that MD-SAL holds ahead of a notification, until its put has returned and Outbound has seen it. */
    synchronized void stretchFor(Republished notification) {
        awaited = notification;
        putting++;
        notifyAll();
    }

    /** Notes that a put has returned. One that fills an MD-SAL queue blocks for a free slot, even after its notification has passed. */
    synchronized void putEnded() {
        putting--;
    }

    /** Says that a notification has passed, or that nobody waits for it any more. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void relax(Republished notification) {
        if (awaited == notification) {
            awaited = null;
        }
    }

    /** How many are queued or being sent. */
    synchronized int waiting() {
        return waiting;
    }

    /** Interrupts the one that is being sent, and returns how many were queued behind it. */
    synchronized int stop() {
        int left = thread.shutdownNow().size();
        waiting -= left;
        notifyAll();
        return left;
    }

    private synchronized boolean isStretched() {
        return putting > 0 || awaited != null;
    }

    /** Frees a slot. Waiters normally wake only at half full, so that a flood moves in batches. */
    private synchronized void leave() {
        if (--waiting == ROOM / 2 || isStretched()) {
            notifyAll();
        }
    }
}
