package io.belfry.model.json;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A few reusable objects, found by thread id. Unlike a thread-local, it leaves nothing behind in a thread. */
public final class ObjectPool<T> {
    private static final int SLOTS = 16;
    /** One slot to a cache line. */
    private static final int STRIDE = 16;

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS * STRIDE);

    public @Nullable T take() {
        return slots.getAndSet(slot(), null);
    }

    public void give(T spare) {
        slots.lazySet(slot(), spare);
    }

    private static int slot() {
        return (int) (Thread.currentThread().getId() & (SLOTS - 1)) * STRIDE;
    }
}
