package io.belfry.impl.osgi;

import io.belfry.api.EventListener;
import io.belfry.api.ModelListener;
import io.belfry.api.NotificationListener;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.internal.ListenerProperties;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.model.internal.MisfitException;
import io.belfry.runtime.internal.RateLimitedLog;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Filter;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Subscribes each listener service for as long as it is registered. */
final class WhiteboardListeners extends ServiceTracker<Object, WhiteboardListeners.Entry> {
    private static final Logger LOG = LoggerFactory.getLogger(WhiteboardListeners.class);

    /** A tracked service, and its subscription as its properties last stood. */
    static final class Entry {
        private final Object listener;
        private ListenerProperties properties = ListenerProperties.NONE;
        private @Nullable BrokerClient client;
        private volatile boolean unmapped;
        private volatile boolean removed;

        private Entry(Object listener) {
            this.listener = listener;
        }

        private synchronized void unsubscribe() {
            if (client != null) {
                client.close();
                client = null;
            }
        }
    }

    private final NotificationBrokerImpl broker;

    WhiteboardListeners(BundleContext context, NotificationBrokerImpl broker) {
        super(context, listenerServices(context), null);
        this.broker = broker;
    }

    @Override
    public @Nullable Entry addingService(ServiceReference<Object> reference) {
        Object listener = context.getService(reference);
        if (listener == null) {
            return null;
        }
        Entry entry = new Entry(listener);
        modifiedService(reference, entry);
        return entry;
    }

    @Override
    public void modifiedService(ServiceReference<Object> reference, Entry entry) {
        var properties = ListenerProperties.of(reference.getPropertyKeys(), reference::getProperty);
        Bundle bundle = reference.getBundle();
        synchronized (entry) {
            if (bundle == null || entry.removed || (entry.client != null && properties.equals(entry.properties))) {
                return;
            }
            entry.unsubscribe();
            entry.properties = properties;
            BrokerClient client = RunningBroker.clientFor(broker, bundle);
            try {
                new ListenerService(entry.listener, properties, RunningBroker.loaderOf(bundle)).subscribe(client);
                entry.client = client;
                entry.unmapped = false;
            } catch (RuntimeException e) {
                client.close();
                entry.unmapped = e instanceof MisfitException;
                LOG.error(
                        "The listener {} of bundle {} was not subscribed: {}",
                        entry.listener.getClass().getName(),
                        bundle.getSymbolicName(),
                        RateLimitedLog.oneLine(String.valueOf(e.getMessage())));
            }
        }
    }

    @Override
    public void removedService(ServiceReference<Object> reference, Entry entry) {
        entry.removed = true;
        entry.unsubscribe();
        context.ungetService(reference);
    }

    /** Tries again those that were not subscribed for want of a value type. */
    void retryUnmapped() {
        getTracked().forEach((reference, entry) -> {
            if (entry.unmapped) {
                modifiedService(reference, entry);
            }
        });
    }

    private static Filter listenerServices(BundleContext context) {
        try {
            return context.createFilter(Stream.of(NotificationListener.class, EventListener.class, ModelListener.class)
                    .map(type -> "(objectClass=" + type.getName() + ")")
                    .collect(Collectors.joining("", "(|", ")")));
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
