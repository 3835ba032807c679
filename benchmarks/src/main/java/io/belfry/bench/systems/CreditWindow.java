package io.belfry.bench.systems;

import io.belfry.bench.harness.PortStats;

/** Holds a peer's publisher back, since both remote peers drop events when a queue of theirs is full. */
final class CreditWindow {
    /** As many events as a Belfry subscription queues by default. */
    private static final int SIZE = 16_384;

    private static final int GRANT_EVERY = SIZE / 8;

    private volatile long limit = SIZE;

    /** Whether the subscriber answers this event with a grant. */
    static boolean earnsGrant(PortStats event) {
        return event.sequence() % GRANT_EVERY == 0;
    }

    void awaitRoomFor(PortStats event) throws InterruptedException {
        if (event.sequence() >= limit) {
            synchronized (this) {
                while (event.sequence() >= limit) {
                    wait();
                }
            }
        }
    }

    synchronized void grant(long heard) {
        limit = Math.max(limit, heard + 1 + SIZE);
        notifyAll();
    }
}
