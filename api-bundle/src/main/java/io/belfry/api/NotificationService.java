package io.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Subscribing, as an OSGi service. Every method is safe for any thread and returns without waiting for the network.
 * Registrations end when the bundle that got the service stops or releases it.
 *
 * <p>Registering throws what {@link SubscriptionBuilder#to} throws.
 */
@ProviderType
public interface NotificationService {
    /** Starts a subscription to a type and its subtypes. */
    <T extends Notification> SubscriptionBuilder<T> subscribe(Class<T> type);

    /**
     * Starts a subscription by name. Records arrive as {@link JsonNotification}s too.
     *
     * @param type a type's name, or a prefix that ends in {@code *}
     */
    SubscriptionBuilder<JsonNotification> subscribe(String type);

    /** Subscribes to the events of a type and its subtypes that are published on this member. */
    default <T extends Notification> ListenerRegistration registerNotificationListener(
            Class<T> type, NotificationListener<? super T> listener) {
        return subscribe(type).to(listener);
    }

    /** Subscribes to a type and its subtypes, under a policy. */
    default <T extends Notification> ListenerRegistration registerNotificationListener(
            Class<T> type, NotificationListener<? super T> listener, Selector selector) {
        return subscribe(type).selector(selector).to(listener);
    }

    /** Subscribes each {@code onXxx} method to the events that are published on this member. */
    default ListenerRegistration registerNotificationListener(ModelListener listener) {
        return registerNotificationListener(listener, Selectors.local());
    }

    /** Subscribes each {@code onXxx} method, under a policy. */
    default ListenerRegistration registerNotificationListener(ModelListener listener, Selector selector) {
        return subscribe(Notification.class).selector(selector).toMethods(listener);
    }
}
