package io.belfry.model.internal;

import io.belfry.model.wire.Cbor;

/**
 * How large an event may be.
 *
 * @param maxBytes of the encoded event, with its context and metadata; at most 32 MiB
 * @param maxDepth of objects and arrays, the payload itself being 1; at most 500
 */
public record EventLimits(int maxBytes, int maxDepth) {
    /** 1 MiB and 64 levels. */
    public static final EventLimits DEFAULT = new EventLimits(1 << 20, 64);
    /** The most that can be set. */
    public static final EventLimits MAX = new EventLimits(Cbor.MAX_BYTES, Cbor.MAX_DEPTH);

    /** Refuses limits out of range with an {@link IllegalArgumentException}. */
    public EventLimits {
        if (maxBytes < 1 || maxBytes > Cbor.MAX_BYTES) {
            throw new IllegalArgumentException(
                    "The limit on an event's size is 1 to " + Cbor.MAX_BYTES + " bytes, not " + maxBytes + ".");
        }
        if (maxDepth < 1 || maxDepth > Cbor.MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "The limit on an event's depth is 1 to " + Cbor.MAX_DEPTH + ", not " + maxDepth + ".");
        }
    }
}
