package io.belfry.spi.push;

import java.io.IOException;
import java.time.Duration;

/**
 * The endpoint takes nothing just now, for a reason that is not the record's and that passes: it limits its rate, is
 * short of room, or elects a leader. Such an attempt does not count toward {@code max_retries}.
 */
public final class EndpointBusyException extends IOException {
    private static final long serialVersionUID = 1L;

    private final Duration retryAfter;

    /** Takes how long the endpoint asked to be left alone, or zero if it did not say. */
    public EndpointBusyException(String message, Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
    }

    /** The least pause before the next attempt. Belfry pauses for at most an hour on this account. */
    public Duration retryAfter() {
        return retryAfter;
    }
}
