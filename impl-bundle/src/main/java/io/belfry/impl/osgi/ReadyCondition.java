package io.belfry.impl.osgi;

import io.belfry.api.Conditions;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** Keeps {@link Conditions#READY} registered. Components start within the registration, so no lock is held across it. */
final class ReadyCondition implements AutoCloseable {
    /** Karaf does not export its package, so it goes by name, and the framework's own condition lends the object. */
    private static final String CONDITION = "org.osgi.service.condition.Condition";

    private static final String ID = "osgi.condition.id";

    private final BundleContext context;
    private final NotificationBrokerImpl broker;
    private final PeriodicTask task;
    private final Object marker;
    private final AtomicReference<@Nullable ServiceRegistration<?>> registered = new AtomicReference<>();

    private volatile boolean closed;

    ReadyCondition(BundleContext context, NotificationBrokerImpl broker, Platform platform) {
        this.context = context;
        this.broker = broker;
        this.marker = context.getService(
                Stream.of(context.getBundle(Constants.SYSTEM_BUNDLE_ID).getRegisteredServices())
                        .filter(service -> "true".equals(service.getProperty(ID)))
                        .findAny()
                        .orElseThrow());
        this.task = new PeriodicTask(platform, this::review);
    }

    void start() {
        task.start();
    }

    /** Withdraws it until it holds again. */
    void withdraw() {
        ServiceRegistration<?> registration = registered.getAndSet(null);
        if (registration != null) {
            registration.unregister();
        }
    }

    @Override
    public void close() {
        closed = true;
        task.close();
        withdraw();
    }

    private boolean review() {
        if (registered.get() == null
                && broker.isStorageUp()
                && broker.view().uncertainty().isEmpty()) {
            registered.set(context.registerService(
                    CONDITION, marker, FrameworkUtil.asDictionary(Map.of(ID, Conditions.READY))));
        }
        if (closed || !broker.isStorageUp()) {
            withdraw();
        }
        return registered.get() == null;
    }
}
