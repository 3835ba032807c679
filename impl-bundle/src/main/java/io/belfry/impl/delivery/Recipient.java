package io.belfry.impl.delivery;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.CopySource;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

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
     * @return the stage of an asynchronous listener; null from any other recipient
     * @throws Exception whatever the application's code throws
     */
    @Nullable
    CompletionStage<?> hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots) throws Exception;

    /** Called on the inbox's thread when the listener has finished an attempt at an event. */
    default void afterHearing(BudgetedEvent budgeted, boolean handled) {}

    /** Whether its work goes on after the call, so that it settles the origin of every copy itself, later. */
    default boolean defers() {
        return false;
    }

    /** Whether it passes events on, and so settles the origin of an at-least-once copy itself, later. */
    default boolean forwards() {
        return false;
    }
}
