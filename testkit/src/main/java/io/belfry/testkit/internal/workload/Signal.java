package io.belfry.testkit.internal.workload;

import io.belfry.api.Notification;

/** The events that are published under faults. */
public sealed interface Signal extends Notification {
    /** Unique in a run, and growing in the order of each client's publishing. */
    long number();

    int key();

    String padding();

    record Up(long number, int key, String padding) implements Signal {}

    record Down(long number, int key, String padding) implements Signal {}
}
