package io.belfry.impl.delivery;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.CopySource;

/**
 * What a subscription hands its events to: an application's listener, or the relay of its custom selector.
 *
 * @param <T> the type that was subscribed to
 */
public interface Recipient<T extends Notification> {
    EventDecoder<T> reader();

    /**
     * Handles one event, on the inbox's thread.
     *
     * @throws Exception whatever the application's code throws
     */
    void hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots) throws Exception;

    /** Whether its work goes on after the call, so that it settles the origin of every copy itself, later. */
    default boolean defers() {
        return false;
    }

    /** Whether it passes events on, and so settles the origin of an at-least-once copy itself, later. */
    default boolean forwards() {
        return false;
    }
}
