package io.belfry.events;

import java.util.concurrent.Semaphore;

/** Limits the heap that parsed events take. Threads wait in order, and one that asks for more than the limit gets all of it. */
final class ParseSemaphore {
    private final int kibibytes;
    private final Semaphore free;

    /** What one thread has taken. */
    interface Share extends AutoCloseable {
        @Override
        void close();
    }

    ParseSemaphore(long bytes) {
        kibibytes = (int) Math.min(Integer.MAX_VALUE, bytes >> 10);
        free = new Semaphore(kibibytes, true);
    }

    Share take(long bytes) throws InterruptedException {
        int taken = (int) Math.min(kibibytes, 1 + (bytes >> 10));
        free.acquire(taken);
        return () -> free.release(taken);
    }
}
