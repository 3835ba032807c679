package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.impl.delivery.Recipient;
import java.util.List;

/**
 * A recipient that knows what it wants. Each becomes a subscription.
 *
 * @param <T> the type that it takes
 */
interface ListenerSpec<T extends Notification> extends Recipient<T> {
    /** The names or prefixes that it hears, its group's first. */
    List<String> types();
}
