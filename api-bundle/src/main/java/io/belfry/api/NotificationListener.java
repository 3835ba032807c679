package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears notifications of one type and its subtypes. {@link Listener} gives the threading rules.
 *
 * @param <T> the type
 */
@ConsumerType
@FunctionalInterface
public interface NotificationListener<T extends Notification> extends Listener {
    /** Handles one notification. Returning confirms it. */
    void onNotification(T notification);
}
