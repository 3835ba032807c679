package io.belfry.topic.managed;

import io.belfry.api.queue.Entry;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The entries that wait for an earlier one of their key to be handled. Its consumer bounds them. For one thread.
 *
 * @param <T> what stands for an entry
 */
final class KeyQueues<T> {
    /** A key is here while one of its entries is being handled. */
    private final Map<String, Queue<T>> behind = new HashMap<>();

    /** Returns whether it can start now. If not, it waits. */
    boolean admit(Entry entry, T item) {
        String key = entry.message().key().orElse(null);
        Queue<T> queue = key == null ? null : behind.putIfAbsent(key, new ArrayDeque<>(0));
        if (queue != null) {
            queue.add(item);
        }
        return queue == null;
    }

    /** The one that starts in place of an entry that has been handled, if any waits. */
    @Nullable
    T next(Entry done) {
        T next = done.message().key().map(behind::get).map(Queue::poll).orElse(null);
        if (next == null) {
            end(done);
        }
        return next;
    }

    /** Takes out all that wait behind an entry, which is still being handled. */
    List<T> takeBehind(Entry first) {
        return first.message()
                .key()
                .map(key -> behind.replace(key, new ArrayDeque<>(0)))
                .map(List::copyOf)
                .orElse(List.of());
    }

    /** Like {@link #takeBehind}, for an entry that is being handled no more. */
    List<T> end(Entry first) {
        return first.message().key().map(behind::remove).map(List::copyOf).orElse(List.of());
    }
}
