package io.belfry.impl.delivery;

import io.belfry.api.Selector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance of a group that lives on this member: its subscription and, if it has one, its custom selector. */
public final class LocalInstance {
    /**
     * An application's selector with what it needs.
     *
     * @param reader gives the selector an event as its listener would get it
     */
    public record OwnSelector(Selector selector, EventDecoder<?> reader) {}

    private final Subscription subscription;
    private final @Nullable Subscription relay;
    private volatile @Nullable OwnSelector selector;

    /** Makes one. With a selector comes a relay, the queue of the events that other members want it to forward. */
    public LocalInstance(Subscription subscription, @Nullable OwnSelector selector, @Nullable Subscription relay) {
        this.subscription = subscription;
        this.selector = selector;
        this.relay = relay;
    }

    /** The number by which other members address a subscription, or its relay. */
    public static long channel(long number, boolean relay) {
        return number << 1 | (relay ? 1 : 0);
    }

    public Subscription subscription() {
        return subscription;
    }

    /** Null for a built-in policy, and once closed. */
    public @Nullable OwnSelector selector() {
        return selector;
    }

    public SubscriptionFigures figures() {
        return relay == null ? subscription.figures() : subscription.figures().withRelay(relay.figures());
    }

    @Nullable
    Subscription relay() {
        return relay;
    }

    Stream<Subscription> subscriptions() {
        return relay == null ? Stream.of(subscription) : Stream.of(subscription, relay);
    }

    long backlog() {
        return subscription.backlog() + (relay == null ? 0 : relay.backlog());
    }

    void close() {
        selector = null;
        subscription.close();
        if (relay != null) {
            relay.close();
        }
    }
}
