package io.belfry.impl.subscribing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ActivationListener;
import io.belfry.api.AsyncListener;
import io.belfry.api.Event;
import io.belfry.api.EventListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.JsonNotification;
import io.belfry.api.Listener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.ModelListener;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationListener;
import io.belfry.api.Overflow;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.impl.delivery.AsyncOptions;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.model.internal.EventKey;
import io.belfry.model.internal.EventReader;
import io.belfry.model.internal.Values;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects the options of a subscription.
 *
 * @param <T> the type that is subscribed to
 */
final class SubscriptionBuilderImpl<T extends Notification> implements SubscriptionBuilder<T> {

    private final BrokerClient client;
    private final Class<T> type;
    private final EventReader<T> reader;
    private final List<String> types;

    private @Nullable String group;
    private @Nullable Selector selector;
    private boolean durable;
    private NotificationFilter filter = NotificationFilter.any();
    private Overflow overflow = Overflow.WAIT;
    private int capacity;
    private int concurrency;
    private @Nullable EventKey latestBy;
    private OwnerListeners owners = OwnerListeners.NONE;

    /** Makes one for a class or, with a pattern, for the names that match it. */
    SubscriptionBuilderImpl(BrokerClient client, Class<T> type, @Nullable String pattern) {
        this.client = client;
        this.type = type;
        this.reader = EventReader.of(type, client.loader());
        this.types = pattern == null ? reader.typeNames() : List.of(pattern);
    }

    @Override
    public SubscriptionBuilder<T> group(String name) {
        group = SubscriptionRequest.checkGroup(name);
        return this;
    }

    @Override
    public SubscriptionBuilder<T> selector(Selector newSelector) {
        selector = SubscriptionRequest.checkSelector(newSelector);
        return this;
    }

    @Override
    public SubscriptionBuilder<T> filter(NotificationFilter newFilter) {
        filter = requireNonNull(newFilter, "filter");
        return this;
    }

    @Override
    public SubscriptionBuilder<T> overflow(Overflow newOverflow) {
        overflow = requireNonNull(newOverflow, "overflow");
        return this;
    }

    @Override
    public SubscriptionBuilder<T> capacity(int events) {
        capacity = QueueShape.checkCapacity(events);
        return this;
    }

    @Override
    public SubscriptionBuilder<T> concurrency(int stages) {
        concurrency = AsyncOptions.checkConcurrency(stages);
        return this;
    }

    @Override
    public SubscriptionBuilder<T> latestBy(String pointer) {
        try {
            latestBy = EventKey.at(pointer);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The key of the latest events is wrong: " + e.getMessage() + ".", e);
        }
        return this;
    }

    @Override
    public SubscriptionBuilder<T> durable() {
        durable = true;
        return this;
    }

    @Override
    public SubscriptionBuilder<T> onHandover(HandoverListener listener) {
        owners = owners.with(listener);
        return this;
    }

    @Override
    public SubscriptionBuilder<T> onActivation(ActivationListener listener) {
        owners = owners.with(listener);
        return this;
    }

    @Override
    public ListenerRegistration to(NotificationListener<? super T> listener) {
        TypedCallback<T> callback = TypedCallback.blocking(
                types, reader::read, (notification, event) -> listener.onNotification(notification));
        return register(listener, List.of(callback));
    }

    @Override
    public ListenerRegistration toEvents(EventListener<T> listener) {
        TypedCallback<T> callback = TypedCallback.blocking(
                types, reader::read, (notification, event) -> listener.onEvent(event.viewWith(notification)));
        return register(listener, List.of(callback));
    }

    @Override
    public ListenerRegistration toAsync(AsyncListener<? super T> listener) {
        return registerAsync(listener, (notification, event) -> listener.handle(notification));
    }

    @Override
    public ListenerRegistration toEventsAsync(AsyncListener<Event<T>> listener) {
        return registerAsync(listener, (notification, event) -> listener.handle(event.viewWith(notification)));
    }

    @Override
    public ListenerRegistration toMethods(ModelListener listener) {
        List<TypedCallback<?>> callbacks = ModelMethods.of(listener, type, client.loader());
        // The only method that can take a JsonNotification must hear the names that were asked for, and no others.
        return register(
                listener,
                type.equals(JsonNotification.class) ? List.of(callbacks.get(0).withTypes(types)) : callbacks);
    }

    private ListenerRegistration registerAsync(Listener listener, TypedCallback.Call<T> call) {
        return register(
                listener,
                List.of(new TypedCallback<>(types, reader::read, call)),
                SubscriptionRequest.stagesOf(true, concurrency));
    }

    private ListenerRegistration register(Listener listener, List<TypedCallback<?>> callbacks) {
        return register(listener, callbacks, SubscriptionRequest.stagesOf(false, concurrency));
    }

    private ListenerRegistration register(Listener listener, List<TypedCallback<?>> callbacks, int stages) {
        Selector policy = Objects.requireNonNullElse(selector, durable ? Selectors.singleton() : Selectors.local());
        if (durable || (!policy.equals(Selectors.local()) && client.hasOtherMembers())) {
            Values.requireAnyMapped(type);
        }
        return client.register(new SubscriptionRequest(
                client.name(),
                group,
                policy,
                durable ? NotificationFilter.any() : filter,
                overflow,
                capacity,
                stages,
                latestBy,
                owners,
                requireNonNull(listener, "listener"),
                durable
                        ? callbacks.stream()
                                .map(callback -> new DurableCallback<>(callback, filter))
                                .toList()
                        : callbacks,
                durable));
    }
}
