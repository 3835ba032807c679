package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.impl.delivery.Recipient;
import java.util.List;

/**
 * A recipient together with the event types that it takes. Each becomes a subscription.
 *
 * @param <T> the type that it takes
 */
interface ListenerSpec<T extends Notification> extends Recipient<T> {
    /** The type names or prefixes that it hears. The first is the type of its group. */
    List<String> types();
}
