package io.belfry.dispatcher.internal.wire;

import io.belfry.api.admin.Counter;

/** Bytes from another member cannot be used. */
public final class WireException extends RuntimeException {
    private final Counter counter;

    public WireException(String message) {
        this(Counter.FRAMES_DAMAGED, message);
    }

    WireException(Counter counter, String message) {
        super(message, null, false, false);
        this.counter = counter;
    }

    /** Where the frame is counted. */
    public Counter counter() {
        return counter;
    }
}
