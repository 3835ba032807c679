package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import java.util.Queue;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free queue in which a higher priority overtakes a lower one, yet the lower keeps a share. Any thread adds;
 * one thread at a time takes. It is bounded by the credit that is taken before anything is added.
 *
 * @param <T> what it holds
 */
public final class PriorityMailbox<T> {
    private static final int CHUNK = 256;

    private final PriorityScheduler turns = new PriorityScheduler();

    // Made on first use: most subscriptions only ever see one priority.
    private volatile @Nullable Queue<T> high;
    private volatile @Nullable Queue<T> normal;
    private volatile @Nullable Queue<T> low;

    public void add(Priority priority, T item) {
        Queue<T> lane = lane(priority);
        (lane == null ? open(priority) : lane).add(item);
    }

    public @Nullable T poll() {
        Queue<T> lane = takeTurn();
        return lane == null ? null : lane.poll();
    }

    /** The queue whose head is next, for a caller that takes it from there. It may be empty. */
    public @Nullable Queue<T> takeTurn() {
        boolean anyHigh = holdsAny(high);
        boolean anyLow = holdsAny(low);
        Priority turn = anyHigh || anyLow ? turns.next(anyHigh, holdsAny(normal), anyLow) : Priority.NORMAL;
        return turn == null ? null : lane(turn);
    }

    /** The highest priority that has something waiting. Safe for any thread. */
    public @Nullable Priority top() {
        if (holdsAny(high)) {
            return Priority.HIGH;
        }
        if (holdsAny(normal)) {
            return Priority.NORMAL;
        }
        return holdsAny(low) ? Priority.LOW : null;
    }

    private static boolean holdsAny(@Nullable Queue<?> lane) {
        return lane != null && !lane.isEmpty();
    }

    private @Nullable Queue<T> lane(Priority priority) {
        if (priority == Priority.NORMAL) {
            return normal;
        }
        return priority == Priority.HIGH ? high : low;
    }

    private synchronized Queue<T> open(Priority priority) {
        Queue<T> lane = lane(priority);
        if (lane == null) {
            lane = new MpscUnboundedAtomicArrayQueue<>(CHUNK);
            switch (priority) {
                case HIGH -> high = lane;
                case NORMAL -> normal = lane;
                case LOW -> low = lane;
            }
        }
        return lane;
    }
}
