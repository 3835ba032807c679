package io.belfry.events;

import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.HttpRefusal;

/** What the parsed events of one request have drawn on the memory budget. For one thread. */
final class MemoryReservation implements AutoCloseable {
    private static final int LEAST_STEP = 16 << 10;

    private final MemoryAccount memory;
    private long drawn;

    MemoryReservation(MemoryAccount memory) {
        this.memory = memory;
    }

    /**
     * Grows the reservation to at least this many bytes, and returns its size.
     *
     * @throws HttpRefusal if the budget has no room
     */
    long growTo(long bytes) {
        if (bytes > drawn) {
            long step = Math.max(bytes - drawn, Math.max(LEAST_STEP, drawn / 8));
            if (!memory.tryAdd(step)) {
                throw HttpRefusal.busy("This member's memory budget has no room for these events. Try again.");
            }
            drawn += step;
        }
        return drawn;
    }

    @Override
    public void close() {
        memory.add(-drawn);
        drawn = 0;
    }
}
