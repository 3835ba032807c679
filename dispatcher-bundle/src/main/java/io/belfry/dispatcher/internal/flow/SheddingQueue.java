package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A priority queue that can give up what it holds. Its owner locks it.
 *
 * @param <T> what it holds
 */
public final class SheddingQueue<T> {
    private final Map<Priority, Deque<T>> lanes = new EnumMap<>(Priority.class);
    private final PriorityScheduler turns = new PriorityScheduler();
    private final ToIntFunction<T> slotsOf;
    private long slots;
    private int size;

    public SheddingQueue(ToIntFunction<T> slotsOf) {
        this.slotsOf = slotsOf;
    }

    public void add(Priority priority, T item) {
        lanes.computeIfAbsent(priority, unused -> new ArrayDeque<>()).add(item);
        slots += slotsOf.applyAsInt(item);
        size++;
    }

    public @Nullable T poll() {
        Priority turn = turns.next(holds(Priority.HIGH), holds(Priority.NORMAL), holds(Priority.LOW));
        return turn == null ? null : poll(turn);
    }

    public @Nullable T poll(Priority priority) {
        Deque<T> lane = lanes.get(priority);
        T item = lane == null ? null : lane.poll();
        if (item != null) {
            forget(item);
        }
        return item;
    }

    /** Removes the oldest item of the lowest priority, if more than {@code capacity} slots are held. The last item stays. */
    public @Nullable T shedBeyond(int capacity) {
        if (slots <= capacity || size == 1) {
            return null;
        }
        if (holds(Priority.LOW)) {
            return poll(Priority.LOW);
        }
        return poll(holds(Priority.NORMAL) ? Priority.NORMAL : Priority.HIGH);
    }

    public List<T> removeIf(Predicate<T> unwanted) {
        List<T> removed = new ArrayList<>();
        for (Deque<T> lane : lanes.values()) {
            for (int left = lane.size(); left > 0; left--) {
                T item = lane.remove();
                (unwanted.test(item) ? removed : lane).add(item);
            }
        }
        removed.forEach(this::forget);
        return removed;
    }

    /** The highest priority that has something waiting. */
    public @Nullable Priority top() {
        if (size == 0) {
            return null;
        }
        if (holds(Priority.HIGH)) {
            return Priority.HIGH;
        }
        return holds(Priority.NORMAL) ? Priority.NORMAL : Priority.LOW;
    }

    public int size() {
        return size;
    }

    private boolean holds(Priority priority) {
        Deque<T> lane = lanes.get(priority);
        return lane != null && !lane.isEmpty();
    }

    private void forget(T item) {
        slots -= slotsOf.applyAsInt(item);
        size--;
    }
}
