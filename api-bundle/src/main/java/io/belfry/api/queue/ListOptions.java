package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** How {@link TopicService#list} goes about it. Checked by that call. Immutable. */
public final class ListOptions {
    private static final ListOptions DEFAULTS =
            new ListOptions(Optional.empty(), Optional.empty(), Duration.ZERO, () -> true);

    private final Optional<String> startMarker;
    private final Optional<Duration> visibilityTimeout;
    private final Duration waitTime;
    private final BooleanSupplier presence;

    private ListOptions(
            Optional<String> startMarker,
            Optional<Duration> visibilityTimeout,
            Duration waitTime,
            BooleanSupplier presence) {
        this.presence = presence;
        this.startMarker = startMarker;
        this.visibilityTimeout = visibilityTimeout;
        this.waitTime = waitTime;
    }

    /** From the oldest entry, with the topic's visibility timeout, and without waiting. */
    public static ListOptions defaults() {
        return DEFAULTS;
    }

    /** Passes over the entries before the one with this marker. */
    public ListOptions withStartMarker(String marker) {
        return new ListOptions(Optional.of(marker), visibilityTimeout, waitTime, presence);
    }

    /** Leases for this long, at most 12 hours. */
    public ListOptions withVisibilityTimeout(Duration timeout) {
        return new ListOptions(startMarker, Optional.of(timeout), waitTime, presence);
    }

    /** Waits up to this long, at most 20 seconds, while no entry is visible. */
    public ListOptions withWaitTime(Duration time) {
        return new ListOptions(startMarker, visibilityTimeout, requireNonNull(time, "time"), presence);
    }

    /**
     * For a caller that lists on behalf of a client which may go away unnoticed. If {@code isThere} says no once entries have
     * been found, they stay visible and the call gives none. It must not block.
     */
    public ListOptions withPresence(BooleanSupplier isThere) {
        return new ListOptions(startMarker, visibilityTimeout, waitTime, requireNonNull(isThere, "isThere"));
    }

    /** What tells whether the entries are still wanted. */
    public BooleanSupplier presence() {
        return presence;
    }

    /** Where it starts, if not at the oldest entry. */
    public Optional<String> startMarker() {
        return startMarker;
    }

    /** How long it leases, if not as the topic says. */
    public Optional<Duration> visibilityTimeout() {
        return visibilityTimeout;
    }

    /** How long it waits for an entry. */
    public Duration waitTime() {
        return waitTime;
    }
}
