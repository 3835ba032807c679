package io.belfry.api.data;

import io.belfry.api.ActivationListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The options of a subscription to data changes. For one thread.
 *
 * <p>Under {@code leader}, {@code singleton}, {@code exclusive}, {@code all} and {@code local}, each instance gets an initial event and
 * then every change, in order. Under the policies that share work, the group gets every change at least once, and no
 * initial event.
 */
@ProviderType
public interface DataSubscriptionBuilder {
    /** Sets the scope. The default is {@link DataChangeScope#SUBTREE}. */
    DataSubscriptionBuilder scope(DataChangeScope scope);

    /**
     * Names the group, in 1 to 512 characters. Subscriptions with the same name, store, path and scope are the instances
     * that a policy chooses among. The default is the bundle's symbolic name and the listener's class.
     */
    DataSubscriptionBuilder group(String name);

    /** Sets the policy. The default is {@link Selectors#leader()}. */
    DataSubscriptionBuilder selector(Selector selector);

    /** Sets how many events its queue holds before further commits are merged into one. The default is the broker's setting. */
    DataSubscriptionBuilder capacity(int events);

    /** As {@link SubscriptionBuilder#onHandover}. */
    DataSubscriptionBuilder onHandover(HandoverListener listener);

    /** As {@link SubscriptionBuilder#onActivation}. Under {@code exclusive}, an initial event follows each activation. */
    DataSubscriptionBuilder onActivation(ActivationListener listener);

    /**
     * Registers a listener. Its registration has spread once the shard has a leader and the subscription is in force:
     * each commit after that is an event, and not part of the initial one.
     *
     * @throws IllegalArgumentException if the name or the capacity is out of range
     * @throws IllegalStateException as {@link SubscriptionBuilder#to} does
     */
    ListenerRegistration to(DataChangeListener listener);
}
