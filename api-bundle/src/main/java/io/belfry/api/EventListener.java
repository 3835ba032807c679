package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears notifications together with their id, publisher, context and metadata. {@link Listener} gives the threading
 * rules.
 *
 * @param <T> the type
 */
@ConsumerType
@FunctionalInterface
public interface EventListener<T extends Notification> extends Listener {
    /** Handles one event. Returning confirms it. */
    void onEvent(Event<T> event);
}
