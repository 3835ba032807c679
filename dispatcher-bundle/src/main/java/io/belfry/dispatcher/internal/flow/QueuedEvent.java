package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.wire.FrameWriter;

/** An event as queues and links see it: a priority, a rough size, and bytes that are made when first needed. */
public interface QueuedEvent {
    Priority priority();

    /** Roughly how many bytes it takes, known without encoding it. */
    int size();

    /** When its at-least-once receipt fails, in the platform's nanoseconds. Meaningless under at most once. */
    long deadline();

    /** Charges the member's memory budget for one queue entry, and for the event itself if nothing held it yet. */
    void hold();

    /** Undoes one {@link #hold}. */
    void release();

    /** Whether the memory budget has room for it, or already counts it. */
    boolean fits();

    /** Encodes it, once for all members. Throws an unchecked exception whose message says why it cannot. */
    byte[] bytes();

    /** Like {@link #bytes}, where no other member will get it, so that nothing need be kept. */
    default void writeAsBlock(FrameWriter out) {
        out.block(bytes());
    }
}
