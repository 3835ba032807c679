package io.belfry.node.osgi;

import io.belfry.api.ActivationListener;
import io.belfry.api.HandoverListener;
import io.belfry.api.Registration;
import io.belfry.api.Whiteboard;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.api.data.DataWhiteboard;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.impl.internal.ListenerProperties;
import io.belfry.node.StorageNode;
import io.belfry.tree.DataClient;
import java.util.List;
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
    private static final List<String> KEYS = List.of(
            DataWhiteboard.STORE,
            DataWhiteboard.PATH,
            DataWhiteboard.SCOPE,
            Whiteboard.GROUP,
            Whiteboard.POLICY,
            Whiteboard.CAPACITY);

    /** A tracked service, and the subscription for its latest properties. Safe for any thread. */
    static final class Entry {
        private final DataChangeListener listener;
        private final DataClient client;
        private ListenerProperties properties = ListenerProperties.NONE;
        private @Nullable Registration registration;

        private Entry(DataChangeListener listener, DataClient client) {
            this.listener = listener;
            this.client = client;
        }

        private synchronized void follow(ListenerProperties next) {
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

    private final StorageNode node;

    WhiteboardDataListeners(BundleContext context, StorageNode node) {
        super(context, DataChangeListener.class, null);
        this.node = node;
    }

    @Override
    public @Nullable Entry addingService(ServiceReference<DataChangeListener> reference) {
        Bundle bundle = reference.getBundle();
        DataChangeListener listener = context.getService(reference);
        if (listener == null || bundle == null) {
            return null;
        }
        Entry entry = new Entry(listener, StorageComponent.clientFor(node, bundle));
        modifiedService(reference, entry);
        return entry;
    }

    @Override
    public void modifiedService(ServiceReference<DataChangeListener> reference, Entry entry) {
        try {
            entry.follow(ListenerProperties.of(reference.getPropertyKeys(), reference::getProperty));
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

    private static Registration subscribe(
            DataBroker broker, DataChangeListener listener, ListenerProperties properties) {
        properties.allowOnly(KEYS);
        DataSubscriptionBuilder builder = broker.watch(
                LogicalDatastoreType.parse(required(properties, DataWhiteboard.STORE)),
                PathPattern.parse(required(properties, DataWhiteboard.PATH)));
        properties.word(DataWhiteboard.SCOPE, DataChangeScope.class).ifPresent(builder::scope);
        properties.text(Whiteboard.GROUP).ifPresent(builder::group);
        properties.selector(listener).ifPresent(builder::selector);
        properties.capacity().ifPresent(builder::capacity);
        if (listener instanceof HandoverListener told) {
            builder.onHandover(told);
        }
        if (listener instanceof ActivationListener told) {
            builder.onActivation(told);
        }
        return builder.to(listener);
    }

    private static String required(ListenerProperties properties, String key) {
        return properties
                .text(key)
                .orElseThrow(() -> new IllegalArgumentException(
                        "It needs the properties " + DataWhiteboard.STORE + " and " + DataWhiteboard.PATH + "."));
    }
}
