package io.belfry.impl.subscribing;

import io.belfry.api.ModelListener;
import io.belfry.api.Notification;
import io.belfry.model.internal.EventReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the {@code onXxx} methods of a {@link ModelListener}. */
final class ModelMethods {
    private static final Pattern NAME = Pattern.compile("on\\p{Lu}.*");

    private ModelMethods() {}

    static List<TypedCallback<?>> of(ModelListener listener, Class<? extends Notification> bound, ClassLoader loader) {
        String owner = listener.getClass().getName();
        Map<String, Method> byType = new TreeMap<>();
        for (Method method : listener.getClass().getMethods()) {
            if (listens(method, bound)) {
                Method twin = byType.put(method.getParameterTypes()[0].getName(), method);
                if (twin != null) {
                    throw new IllegalArgumentException(owner + " has both " + twin.getName() + " and "
                            + method.getName() + " for one type. Keep one method for each.");
                }
            }
        }
        if (byType.isEmpty()) {
            throw new IllegalArgumentException(
                    owner + " has no public method onXxx that takes one " + bound.getSimpleName() + ".");
        }
        List<TypedCallback<?>> callbacks = new ArrayList<>();
        for (Method method : byType.values()) {
            if (!method.trySetAccessible()) {
                throw new IllegalArgumentException("Belfry may not call " + method + ". Make its class public.");
            }
            callbacks.add(
                    callback(listener, method, method.getParameterTypes()[0].asSubclass(Notification.class), loader));
        }
        return callbacks;
    }

    private static boolean listens(Method method, Class<?> bound) {
        return NAME.matcher(method.getName()).matches()
                && !Modifier.isStatic(method.getModifiers())
                && method.getParameterCount() == 1
                && bound.isAssignableFrom(method.getParameterTypes()[0])
                && !isGenericBridge(method);
    }

    /** The compiler also makes bridges for the public methods that a public class inherits from a hidden one. */
    private static boolean isGenericBridge(Method method) {
        return method.isBridge()
                && Stream.of(method.getDeclaringClass().getDeclaredMethods())
                        .anyMatch(other -> !other.isBridge()
                                && other.getName().equals(method.getName())
                                && other.getParameterCount() == 1
                                && method.getParameterTypes()[0].isAssignableFrom(other.getParameterTypes()[0]));
    }

    private static <T extends Notification> TypedCallback<T> callback(
            ModelListener listener, Method method, Class<T> type, ClassLoader loader) {
        EventReader<T> reader = EventReader.of(type, loader);
        return TypedCallback.blocking(reader.typeNames(), reader::read, (notification, event) -> {
            try {
                method.invoke(listener, notification);
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof Exception thrown ? thrown : e;
            }
        });
    }
}
