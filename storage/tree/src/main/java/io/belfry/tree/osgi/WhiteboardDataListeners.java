package io.belfry.tree.osgi;

import io.belfry.api.Registration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.Whiteboard;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.api.data.DataWhiteboard;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.DataBrokerImpl;
import io.belfry.tree.DataClient;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Subscribes each {@link DataChangeListener} service for as long as it is registered. */
final class WhiteboardDataListeners extends ServiceTracker<DataChangeListener, WhiteboardDataListeners.Entry> {
    private static final Logger LOG = LoggerFactory.getLogger(WhiteboardDataListeners.class);
    private static final String PREFIX = "belfry.";
    private static final List<String> KEYS = List.of(
            DataWhiteboard.STORE,
            DataWhiteboard.PATH,
            DataWhiteboard.SCOPE,
            Whiteboard.GROUP,
            Whiteboard.POLICY,
            Whiteboard.CAPACITY);

    /** A tracked service, and its subscription as its properties last stood. It locks itself. */
    static final class Entry {
        private final DataChangeListener listener;
        private final DataClient client;
        private Map<String, String> properties = Map.of();
        private @Nullable Registration registration;

        private Entry(DataChangeListener listener, DataClient client) {
            this.listener = listener;
            this.client = client;
        }

        private synchronized void follow(Map<String, String> next) {
            if (registration != null) {
                if (next.equals(properties)) {
                    return;
                }
                registration.close();
                registration = null;
            }
            properties = next;
            registration = subscribe(client, listener, next);
        }
    }

    private final DataBrokerImpl broker;

    WhiteboardDataListeners(BundleContext context, DataBrokerImpl broker) {
        super(context, DataChangeListener.class, null);
        this.broker = broker;
    }

    @Override
    public @Nullable Entry addingService(ServiceReference<DataChangeListener> reference) {
        Bundle bundle = reference.getBundle();
        DataChangeListener listener = context.getService(reference);
        if (listener == null || bundle == null) {
            return null;
        }
        Entry entry = new Entry(listener, DataComponent.clientFor(broker, bundle));
        modifiedService(reference, entry);
        return entry;
    }

    @Override
    public void modifiedService(ServiceReference<DataChangeListener> reference, Entry entry) {
        Map<String, String> properties = new HashMap<>();
        try {
            for (String key : reference.getPropertyKeys()) {
                Object value = reference.getProperty(key);
                if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                    check(
                            !(value instanceof Object[] || value instanceof Collection<?>),
                            key + " has several values, and takes one.");
                    properties.put(
                            key.toLowerCase(Locale.ROOT), String.valueOf(value).strip());
                }
            }
            entry.follow(properties);
        } catch (RuntimeException e) {
            LOG.error(
                    "The data listener {} was not subscribed: {}",
                    entry.listener.getClass().getName(),
                    String.valueOf(e.getMessage()).replaceAll("\\R", " "));
        }
    }

    @Override
    public void removedService(ServiceReference<DataChangeListener> reference, Entry entry) {
        entry.client.close();
        context.ungetService(reference);
    }

    static Registration subscribe(DataBroker broker, DataChangeListener listener, Map<String, String> properties) {
        properties
                .keySet()
                .forEach(key -> check(
                        KEYS.contains(key),
                        "There is no property " + key + "; the properties are " + String.join(", ", KEYS) + "."));
        check(
                properties.containsKey(DataWhiteboard.STORE) && properties.containsKey(DataWhiteboard.PATH),
                "It needs the properties " + DataWhiteboard.STORE + " and " + DataWhiteboard.PATH + ".");
        DataSubscriptionBuilder builder = broker.watch(
                LogicalDatastoreType.parse(properties.getOrDefault(DataWhiteboard.STORE, "")),
                PathPattern.parse(properties.getOrDefault(DataWhiteboard.PATH, "")));
        properties.forEach((key, value) -> {
            switch (key) {
                case DataWhiteboard.SCOPE -> {
                    check(
                            value.matches("(?i)base|one|subtree"),
                            key + " is \"" + value + "\". Use base, one or subtree.");
                    builder.scope(DataChangeScope.valueOf(value.toUpperCase(Locale.ROOT)));
                }
                case Whiteboard.CAPACITY -> {
                    check(value.matches("[0-9]{1,9}"), key + " is \"" + value + "\", not a whole number.");
                    builder.capacity(Integer.parseInt(value));
                }
                case Whiteboard.POLICY -> {
                    boolean custom = value.equalsIgnoreCase("custom");
                    check(
                            !custom || listener instanceof Selector,
                            key + " is custom, but it does not implement Selector.");
                    builder.selector(custom ? (Selector) listener : Selectors.parse(value));
                }
                case Whiteboard.GROUP -> builder.group(value);
                default -> {}
            }
        });
        return builder.to(listener);
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
