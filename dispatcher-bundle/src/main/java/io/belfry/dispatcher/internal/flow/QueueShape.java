package io.belfry.dispatcher.internal.flow;

import static io.belfry.api.SubscriptionBuilder.MAX_CAPACITY;

import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.runtime.internal.MemoryBudget;

/**
 * The room that a subscription gives each publishing member, for each guarantee. An event takes one slot for every
 * started {@code slotBytes}, so one number bounds both the events and the bytes.
 */
public record QueueShape(int capacity, int slotBytes, Overflow overflow) {

    public static int checkCapacity(int capacity) {
        if (capacity < 1 || capacity > MAX_CAPACITY) {
            throw new IllegalArgumentException(
                    "A queue's capacity is 1 to " + MAX_CAPACITY + " events, but this is " + capacity + ".");
        }
        return capacity;
    }

    public static QueueShape of(int capacity, int maxBytes, Overflow overflow) {
        return new QueueShape(capacity, Math.max(1, maxBytes / capacity), overflow);
    }

    public int slotsFor(QueuedEvent queuedEvent) {
        int size = queuedEvent.size();
        return size <= slotBytes ? 1 : Math.min(capacity, 1 + (size - 1) / slotBytes);
    }

    /** The room for events of a priority under a {@linkplain MemoryBudget#share share}: HIGH has an eighth more. */
    public int roomFor(Priority priority, int share) {
        int room = (int) MemoryBudget.narrow(capacity, share);
        return priority == Priority.HIGH ? room + Math.max(1, room / 8) : room;
    }

    public long maxBytes() {
        return (long) capacity * slotBytes;
    }
}
