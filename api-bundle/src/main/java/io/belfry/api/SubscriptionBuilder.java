package io.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The options of a subscription. For one thread; each listener that it is given gets a
 * subscription with the options as they then stand.
 *
 * @param <T> the type that is subscribed to
 */
@ProviderType
public interface SubscriptionBuilder<T extends Notification> {
    /** The largest {@link #capacity}. */
    int MAX_CAPACITY = 1 << 22;

    /**
     * Names the group, in 1 to 512 characters. Subscriptions with the same name and type, on any member, are the
     * instances that a policy chooses among. The default is the bundle's symbolic name and the listener's class.
     */
    SubscriptionBuilder<T> group(String name);

    /** Sets the policy. The default is {@link Selectors#local()}. */
    SubscriptionBuilder<T> selector(Selector selector);

    /** Sets the filter. By default every event passes. */
    SubscriptionBuilder<T> filter(NotificationFilter filter);

    /** Sets what happens when the queue is full. The default is {@link Overflow#WAIT}. */
    SubscriptionBuilder<T> overflow(Overflow overflow);

    /** Sets how many events the queue holds from each publishing member. The default is the broker's setting. */
    SubscriptionBuilder<T> capacity(int events);

    /**
     * Keeps only the newest waiting event of each key. The receipt of one that is superseded completes with its
     * successor's. Events without the key are all kept.
     *
     * @param pointer where the key is in the payload, as a JSON Pointer such as {@code /port}
     * @throws IllegalArgumentException if it is not one
     */
    SubscriptionBuilder<T> latestBy(String pointer);

    /**
     * Sets how many stages an {@link AsyncListener} may have open, from 1 to 65,536. The default is 256.
     *
     * @throws IllegalArgumentException if it is out of range
     */
    SubscriptionBuilder<T> concurrency(int stages);

    /**
     * Has the group's events stored in a topic of its own. A receipt then covers the storing, so an event outlives its publisher and
     * waits while the group has no instance. An event that the listener fails comes again until it succeeds, and later ones of its key
     * wait. The policy must pick one instance, and is {@link Selectors#singleton()} unless it is set. The group has one filter, that
     * of its latest subscription. It outlasts {@link ListenerRegistration#unsubscribe}, and ends when its topic is deleted.
     */
    SubscriptionBuilder<T> durable();

    /** Has the instance told of the keys that it loses and gains. The policy must be {@code by-key} or {@code owner}. */
    SubscriptionBuilder<T> onHandover(HandoverListener listener);

    /** Has the instance told when it is active. The policy must be {@code singleton} or {@code exclusive}. */
    SubscriptionBuilder<T> onActivation(ActivationListener listener);

    /**
     * Registers a listener.
     *
     * @throws IllegalArgumentException if the filter cannot be compiled, the options do not fit together, or events from other
     *     members could never be read for want of a {@link ValueType}
     * @throws IllegalStateException if the group has its default name and another listener on this member would share
     *     it under a policy that picks between them, if this container or another member lacks what the
     *     policy needs, or if the broker has stopped
     */
    ListenerRegistration to(NotificationListener<? super T> listener);

    /** Like {@link #to}, for a listener that also sees the id, publisher, context and metadata. */
    ListenerRegistration toEvents(EventListener<T> listener);

    /**
     * Like {@link #to}, for a listener that confirms an event when its stage completes. Calls start in the order of the events. An event
     * waits until the one before it with the same key has ended, with all its attempts; the key is the policy's, or else that of
     * {@link #latestBy}. Without a key, stages overlap and may end in any order.
     */
    ListenerRegistration toAsync(AsyncListener<? super T> listener);

    /** Like {@link #toAsync}, for a listener that also sees the id, publisher, context and metadata. */
    ListenerRegistration toEventsAsync(AsyncListener<Event<T>> listener);

    /**
     * Like {@link #to}, for each {@code onXxx} method whose parameter is this builder's type or a subtype of it.
     *
     * @throws IllegalArgumentException if the listener has no such method
     */
    ListenerRegistration toMethods(ModelListener listener);
}
