package io.belfry.impl.delivery;

import io.belfry.api.Notification;
import io.belfry.model.internal.BrokerEvent;

/**
 * Turns an event into what one subscription's listener takes. Safe for any thread.
 *
 * @param <T> the type that was subscribed to
 */
@FunctionalInterface
public interface EventDecoder<T extends Notification> {
    T read(BrokerEvent event);
}
