package io.belfry.model.internal;

import io.belfry.api.EventType;
import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.model.wire.EventHeader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A type name with its supertypes' names. It refers to no class, so a cache of these pins no bundle. Immutable. */
public final class EventKind {
    private static final ClassValue<EventKind> KINDS = new ClassValue<>() {
        @Override
        protected EventKind computeValue(Class<?> type) {
            Set<String> names = new LinkedHashSet<>();
            names.add(nameOf(type));
            addSupertypes(type, names);
            return new EventKind(List.copyOf(names), EventHeader.names(nameOf(type), type.getName()));
        }
    };

    private final List<String> names;
    private final byte @Nullable [] wireNames;
    private final int hash;

    private EventKind(List<String> names, byte @Nullable [] wireNames) {
        this.names = names;
        this.wireNames = wireNames;
        hash = names.hashCode();
    }

    /**
     * The kind of a class's events.
     *
     * @throws IllegalArgumentException if the {@link EventType} of the class or of a supertype is not a type name
     */
    public static EventKind of(Class<? extends Notification> type) {
        return KINDS.get(type);
    }

    /** The kind of events that have a name and no class. */
    public static EventKind named(String type) {
        return new EventKind(List.of(type), null);
    }

    private static void addSupertypes(Class<?> type, Set<String> names) {
        List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
        if (type.getSuperclass() != null) {
            parents.add(0, type.getSuperclass());
        }
        for (Class<?> parent : parents) {
            if (parent != Notification.class && Notification.class.isAssignableFrom(parent)) {
                names.add(nameOf(parent));
                addSupertypes(parent, names);
            }
        }
    }

    private static String nameOf(Class<?> type) {
        EventType annotation = type.getAnnotation(EventType.class);
        if (annotation == null) {
            return type.getName();
        }
        try {
            return JsonNotification.of(annotation.value(), Map.of()).eventType();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The @EventType of " + type.getName() + " is wrong. " + e.getMessage(), e);
        }
    }

    /** The type's own name. */
    public String name() {
        return names.get(0);
    }

    /** Its own name, then that of every supertype below {@link Notification}, each once. */
    public List<String> names() {
        return names;
    }

    byte[] wireNames() {
        return wireNames == null ? EventHeader.names(name(), "") : wireNames;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof EventKind that && hash == that.hash && names.equals(that.names));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name();
    }
}
