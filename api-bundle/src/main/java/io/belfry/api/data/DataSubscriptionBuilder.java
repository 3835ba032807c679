package io.belfry.api.data;

import io.belfry.api.ActivationListener;
import io.belfry.api.AsyncListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import java.util.function.Consumer;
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

    /** As {@link SubscriptionBuilder#concurrency}. */
    DataSubscriptionBuilder concurrency(int stages);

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

    /**
     * Like {@link #to(DataChangeListener)}, with the watched nodes as records. A change to a value that does not fit counts as a throw
     * for as long as the node has that value, and is passed over once it has another.
     *
     * @throws IllegalArgumentException also if the record lacks a {@link io.belfry.api.ValueType}
     */
    <T> ListenerRegistration to(Class<T> type, Consumer<ValueChanges<T>> listener);

    /**
     * Like {@link #to(DataChangeListener)}, for a listener that confirms a change when its stage completes. An instance that gets every
     * change has one stage open at a time, and one under a policy with keys has one for each key.
     */
    ListenerRegistration toAsync(AsyncListener<DataChangeEvent> listener);

    /** Like {@link #toAsync(AsyncListener)}, with records as {@link #to(Class, Consumer)} gives them. */
    <T> ListenerRegistration toAsync(Class<T> type, AsyncListener<ValueChanges<T>> listener);
}
