package io.belfry.model.internal;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The memory that the queues of many listeners take together. What several hold counts once. Safe for any thread. */
public final class SharedQueueMemory {
    /** What a place in one queue takes. */
    private static final int COPY_BYTES = 48;

    /** What counting an item takes. */
    private static final int ITEM_BYTES = 48;

    /** A listener whose queue the broker counts here, from a copy's arrival until the listener has returned. */
    public interface Holder {
        SharedQueueMemory sharedMemory();
    }

    private static final class Item {
        final long bytes;
        int copies;

        Item(int bytes) {
            this.bytes = (long) bytes + ITEM_BYTES;
        }
    }

    private final IdentityHashMap<Object, Item> items = new IdentityHashMap<>();
    private long bytes;
    private long maxBytes;
    private @Nullable Runnable onCrowded;

    /** Sets the limit, and a callback that runs for each copy that finds the memory {@linkplain #isCrowded crowded}. It must not block. */
    public synchronized void limit(long newMaxBytes, @Nullable Runnable whenCrowded) {
        maxBytes = newMaxBytes;
        onCrowded = whenCrowded;
    }

    /** Counts one copy of an item, or returns false at the limit. */
    public boolean hold(Object item, int itemBytes) {
        boolean room;
        Runnable alarm;
        synchronized (this) {
            room = bytes < maxBytes;
            if (room) {
                Item known = items.computeIfAbsent(item, unused -> new Item(itemBytes));
                bytes += COPY_BYTES + (known.copies++ == 0 ? known.bytes : 0);
            }
            alarm = isCrowded() ? onCrowded : null;
        }
        if (alarm != null) {
            alarm.run();
        }
        return room;
    }

    /** Ends one copy that was counted. */
    public synchronized void release(Object item) {
        Item known = items.get(item);
        if (known != null) {
            bytes -= COPY_BYTES;
            if (--known.copies == 0) {
                bytes -= known.bytes;
                items.remove(item);
            }
        }
    }

    /** Whether more than three quarters of the limit are used. The last quarter is for events that arrive while memory is being freed. */
    public synchronized boolean isCrowded() {
        return bytes > maxBytes - maxBytes / 4;
    }
}
