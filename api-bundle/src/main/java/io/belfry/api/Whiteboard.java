package io.belfry.api;

/**
 * The service properties of whiteboard listeners. A service of type {@link NotificationListener},
 * {@link EventListener} or {@link ModelListener} is subscribed for as long as it is registered. A wrong property is
 * logged, and that service is not subscribed. One that is also a {@link HandoverListener} or an
 * {@link ActivationListener} is called as such.
 *
 * <pre>
 * &#64;Component(service = NotificationListener.class, property = Whiteboard.POLICY + "=round-robin")
 * public class Repair implements NotificationListener&lt;LinkDown&gt; { ... }
 * </pre>
 */
public final class Whiteboard {
    /** A class name, a type's name, or a prefix that ends in {@code *}. By default, the listener's type argument. */
    public static final String TYPE = "belfry.type";

    /** The group's name; see {@link SubscriptionBuilder#group}. */
    public static final String GROUP = "belfry.group";

    /** A word for {@link Selectors#parse}, or {@code custom} for a listener that is its own {@link Selector}. */
    public static final String POLICY = "belfry.policy";

    /** A {@link NotificationFilter} as JSON, such as <code>{"payload":{"switchId":"^openflow:"}}</code>. */
    public static final String FILTER = "belfry.filter";

    /** {@code wait}, {@code drop-oldest} or {@code drop-newest}; see {@link Overflow}. */
    public static final String OVERFLOW = "belfry.overflow";

    /** The queue's capacity; see {@link SubscriptionBuilder#capacity}. */
    public static final String CAPACITY = "belfry.capacity";

    /** A JSON Pointer; see {@link SubscriptionBuilder#latestBy}. */
    public static final String LATEST = "belfry.latest";

    /** {@code true} or {@code false}; see {@link SubscriptionBuilder#durable}. */
    public static final String DURABLE = "belfry.durable";

    private Whiteboard() {}
}
