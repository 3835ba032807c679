package io.belfry.mdsal;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queue and the thread on which one type waits for Belfry. What comes in passes through MD-SAL's queue of what
 * goes out, and what goes out may be waiting for room behind what comes in, here or on another member. So this queue is
 * short, to hold up the application, except while the way in waits for a notification that has yet to pass. Safe for
 * any thread.
 */
final class TypeSender {
    static final int ROOM = 32;
    /** At its default depth, MD-SAL's batch at hand, its queue, and what gets into that ahead of a waiting put. */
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

    /** Makes room for all that MD-SAL holds ahead of a notification, until that is both put and has passed. */
    synchronized void stretchFor(Republished notification) {
        awaited = notification;
        putting++;
        notifyAll();
    }

    /** A put that takes the last place in one of MD-SAL's queues waits for another, even once its own has passed. */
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

    /** Waking at half lets a flood go on in runs. */
    private synchronized void leave() {
        if (--waiting == ROOM / 2 || isStretched()) {
            notifyAll();
        }
    }
}
