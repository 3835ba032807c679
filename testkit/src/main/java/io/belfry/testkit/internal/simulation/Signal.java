package io.belfry.testkit.internal.simulation;

import io.belfry.api.Notification;

/** The events of a simulation. */
sealed interface Signal extends Notification {
    /** Unique in a run, and growing in the order of publishing. */
    int number();

    int key();

    String padding();

    record Up(int number, int key, String padding) implements Signal {}

    record Down(int number, int key, String padding) implements Signal {}
}
