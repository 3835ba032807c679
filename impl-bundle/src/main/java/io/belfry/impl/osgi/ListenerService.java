package io.belfry.impl.osgi;

import io.belfry.api.ActivationListener;
import io.belfry.api.EventListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.ModelListener;
import io.belfry.api.Notification;
import io.belfry.api.NotificationListener;
import io.belfry.api.NotificationService;
import io.belfry.api.Overflow;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.Whiteboard;
import io.belfry.impl.internal.ListenerProperties;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventKind;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a whiteboard listener's type and properties into a subscription. */
record ListenerService(Object listener, ListenerProperties properties, ClassLoader loader) {
    private static final List<String> KEYS = List.of(
            Whiteboard.TYPE,
            Whiteboard.GROUP,
            Whiteboard.POLICY,
            Whiteboard.FILTER,
            Whiteboard.OVERFLOW,
            Whiteboard.CAPACITY,
            Whiteboard.LATEST,
            Whiteboard.DURABLE);

    /** Subscribes, or throws an unchecked exception that says what is wrong. */
    ListenerRegistration subscribe(NotificationService broker) {
        properties.allowOnly(KEYS);
        return subscribe(builder(broker));
    }

    @SuppressWarnings("unchecked") // builder() has checked the type against the listener's own.
    private <T extends Notification> ListenerRegistration subscribe(SubscriptionBuilder<T> builder) {
        properties.text(Whiteboard.GROUP).ifPresent(builder::group);
        properties.selector(listener).ifPresent(builder::selector);
        properties.text(Whiteboard.FILTER).map(CompiledFilter::parse).ifPresent(builder::filter);
        properties.word(Whiteboard.OVERFLOW, Overflow.class).ifPresent(builder::overflow);
        properties.capacity().ifPresent(builder::capacity);
        properties.text(Whiteboard.LATEST).ifPresent(builder::latestBy);
        if (properties.flag(Whiteboard.DURABLE)) {
            builder.durable();
        }
        if (listener instanceof HandoverListener told) {
            builder.onHandover(told);
        }
        if (listener instanceof ActivationListener told) {
            builder.onActivation(told);
        }
        if (listener instanceof NotificationListener<?>) {
            return builder.to((NotificationListener<T>) listener);
        }
        return listener instanceof EventListener<?>
                ? builder.toEvents((EventListener<T>) listener)
                : builder.toMethods((ModelListener) listener);
    }

    private SubscriptionBuilder<?> builder(NotificationService broker) {
        Class<? extends Notification> declared = typeArgument(listener.getClass(), Map.of());
        Class<? extends Notification> taken = declared == null ? Notification.class : declared;
        String name = properties.text(Whiteboard.TYPE).orElse(null);
        if (name == null) {
            if (declared == null && !(listener instanceof ModelListener)) {
                throw new IllegalArgumentException(
                        "Its class does not say which type it hears. Set " + Whiteboard.TYPE + ".");
            }
            return broker.subscribe(taken);
        }

        Class<? extends Notification> named = notificationClass(name);
        if (named != null && taken.isAssignableFrom(named)) {
            return broker.subscribe(named);
        }
        if (taken.isAssignableFrom(JsonNotification.class)) {
            return broker.subscribe(name);
        }
        if (EventKind.of(taken).name().equals(name)) {
            return broker.subscribe(taken);
        }
        throw new IllegalArgumentException(
                Whiteboard.TYPE + " is " + name + ", which is not a " + taken.getName() + " that its bundle can load.");
    }

    private @Nullable Class<? extends Notification> notificationClass(String name) {
        try {
            Class<?> found = Class.forName(name, false, loader);
            return Notification.class.isAssignableFrom(found) ? found.asSubclass(Notification.class) : null;
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** The T of the listener interface that a type implements, or null where it was erased, as for a lambda. */
    private static @Nullable Class<? extends Notification> typeArgument(Type type, Map<Type, Type> outer) {
        Class<?> raw = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
        Map<Type, Type> bound = new HashMap<>();
        if (type instanceof ParameterizedType generic) {
            TypeVariable<?>[] variables = raw.getTypeParameters();
            for (int i = 0; i < variables.length; i++) {
                Type argument = generic.getActualTypeArguments()[i];
                bound.put(variables[i], outer.getOrDefault(argument, argument));
            }
        }
        if (raw.equals(NotificationListener.class) || raw.equals(EventListener.class)) {
            return bound.get(raw.getTypeParameters()[0]) instanceof Class<?> argument
                    ? argument.asSubclass(Notification.class)
                    : null;
        }
        return Stream.concat(Stream.of(raw.getGenericInterfaces()), Stream.ofNullable(raw.getGenericSuperclass()))
                .<Class<? extends Notification>>map(parent -> typeArgument(parent, bound))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
