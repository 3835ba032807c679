package io.belfry.impl.osgi;

import io.belfry.api.Registration;
import io.belfry.api.ValueType;
import io.belfry.model.internal.Values;
import io.belfry.runtime.internal.RateLimitedLog;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lends the codec each {@link ValueType} service for as long as it is registered. Of two for one class, the higher ranking counts. */
final class WhiteboardValueTypes extends ServiceTracker<ValueType<?>, ValueType<?>> {
    private static final Logger LOG = LoggerFactory.getLogger(WhiteboardValueTypes.class);

    private final Map<ServiceReference<ValueType<?>>, ValueType<?>> services = new ConcurrentHashMap<>();
    private final Runnable onAdded;

    private volatile Map<Class<?>, ValueType<?>> byClass = Map.of();
    private @Nullable Registration source;

    WhiteboardValueTypes(BundleContext context, Runnable onAdded) {
        super(context, ValueType.class.getName(), null);
        this.onAdded = onAdded;
    }

    @Override
    public void open() {
        source = Values.addValueTypes(this::find);
        super.open();
    }

    @Override
    public void close() {
        if (source != null) {
            source.close();
        }
        super.close();
    }

    @Override
    public @Nullable ValueType<?> addingService(ServiceReference<ValueType<?>> reference) {
        ValueType<?> service = context.getService(reference);
        if (service == null) {
            return null;
        }
        try {
            Values.checkValueType(service.type());
        } catch (RuntimeException e) {
            LOG.error(
                    "The value type {} is ignored: {}",
                    service.getClass().getName(),
                    RateLimitedLog.oneLine(String.valueOf(e.getMessage())));
            context.ungetService(reference);
            return null;
        }
        modifiedService(reference, service);
        onAdded.run();
        return service;
    }

    @Override
    public synchronized void modifiedService(ServiceReference<ValueType<?>> reference, ValueType<?> service) {
        services.put(reference, service);
        index();
    }

    @Override
    public void removedService(ServiceReference<ValueType<?>> reference, ValueType<?> service) {
        services.remove(reference);
        index();
        context.ungetService(reference);
    }

    private synchronized void index() {
        Map<Class<?>, ValueType<?>> next = new HashMap<>();
        services.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(each -> next.put(each.getValue().type(), each.getValue()));
        byClass = next;
    }

    /** Waits for a service that is being added. */
    private synchronized @Nullable ValueType<?> indexed(Class<?> type) {
        return byClass.get(type);
    }

    private @Nullable ValueType<?> find(Class<?> type) {
        ValueType<?> tracked = byClass.get(type);
        return tracked == null ? findUntracked(type) : tracked;
    }

    /** A component that references a value type can be activated by its registration, before this tracker has heard of that. */
    private @Nullable ValueType<?> findUntracked(Class<?> type) {
        try {
            for (ServiceReference<?> reference : Objects.requireNonNullElse(
                    context.getServiceReferences(ValueType.class.getName(), null), new ServiceReference<?>[0])) {
                if (!services.containsKey(reference)) {
                    Object service = context.getService(reference);
                    context.ungetService(reference);
                    if (service instanceof ValueType<?> found && type.equals(found.type())) {
                        return found;
                    }
                }
            }
            return indexed(type);
        } catch (InvalidSyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
