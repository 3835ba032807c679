package io.belfry.api.queue;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;

/** How {@link TopicService#list} goes about it. Checked by that call. Immutable. */
public final class ListOptions {
    private static final ListOptions DEFAULTS = new ListOptions(Optional.empty(), Optional.empty(), Duration.ZERO);

    private final Optional<String> startMarker;
    private final Optional<Duration> visibilityTimeout;
    private final Duration waitTime;

    private ListOptions(Optional<String> startMarker, Optional<Duration> visibilityTimeout, Duration waitTime) {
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
        return new ListOptions(Optional.of(marker), visibilityTimeout, waitTime);
    }

    /** Leases for this long, at most 12 hours. */
    public ListOptions withVisibilityTimeout(Duration timeout) {
        return new ListOptions(startMarker, Optional.of(timeout), waitTime);
    }

    /** Waits up to this long, at most 20 seconds, while no entry is visible. */
    public ListOptions withWaitTime(Duration time) {
        return new ListOptions(startMarker, visibilityTimeout, requireNonNull(time, "time"));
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
