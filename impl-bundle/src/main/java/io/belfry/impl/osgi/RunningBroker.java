package io.belfry.impl.osgi;

import io.belfry.api.JsonCodec;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.NotificationService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.keys.KeyAdmin;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.impl.settings.Settings;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.model.internal.Values;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.runtime.internal.ThreadPlatform;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleWiring;

/** One run of the broker in the framework: its threads, its services and its whiteboard. */
@Capability(
        namespace = "osgi.service",
        attribute =
                "objectClass:List<String>='io.belfry.api.NotificationProviderService,io.belfry.api.NotificationService'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.admin.BrokerView'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.impl.internal.BrokerServices'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.JsonCodec'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.keys.KeyAdmin'")
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>='io.belfry.runtime.internal.MemoryAccounts'")
final class RunningBroker implements AutoCloseable {
    private static final String TOPICS_BUNDLE = "io.belfry.node";

    private final BundleContext context;
    private final ThreadPlatform platform = new ThreadPlatform();
    private final NotificationBrokerImpl broker;
    private final WhiteboardListeners whiteboard;
    private final WhiteboardValueTypes valueTypes;
    private final ReadyCondition ready;
    private final List<ServiceRegistration<?>> services = new ArrayList<>();
    private final SynchronousBundleListener topicsWatch = this::onBundleEvent;
    private @Nullable ServiceRegistration<BrokerServices> storage;

    RunningBroker(BundleContext context, Settings settings, long incarnation) {
        this.context = context;
        this.broker = NotificationBrokerImpl.start(settings, platform, incarnation);
        this.whiteboard = new WhiteboardListeners(context, broker);
        this.valueTypes = new WhiteboardValueTypes(context, whiteboard::retryUnmapped);
        this.ready = new ReadyCondition(context, broker, platform);
        valueTypes.open();
        context.addBundleListener(topicsWatch);
        lookForTopics();
    }

    static BrokerClient clientFor(NotificationBrokerImpl broker, Bundle bundle) {
        String name = Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getLocation());
        return broker.client(name, loaderOf(bundle));
    }

    static ClassLoader loaderOf(Bundle bundle) {
        return bundle.adapt(BundleWiring.class).getClassLoader();
    }

    NotificationBrokerImpl broker() {
        return broker;
    }

    void publishServices() {
        String[] types = {NotificationProviderService.class.getName(), NotificationService.class.getName()};
        whiteboard.open();
        services.add(
                context.registerService(MemoryAccounts.class, broker.services().memory(), null));
        services.add(context.registerService(BrokerView.class, broker.view(), null));
        services.add(context.registerService(KeyAdmin.class, broker.keys(), null));
        services.add(context.registerService(JsonCodec.class, Values.CODEC, null));

        services.add(context.registerService(types, new ClientPerBundle(), null));
        ready.start();
    }

    void apply(Settings settings) {
        broker.apply(settings);
        openToStorage();
    }

    /** Registers the services for storage. Call it only with accepted settings, or storage would take this member to be alone. */
    void openToStorage() {
        if (storage == null) {
            storage = context.registerService(BrokerServices.class, broker.services(), null);
        }
    }

    void closeToStorage() {
        if (storage != null) {
            storage.unregister();
            storage = null;
        }
    }

    /** The services go first, so that applications can still publish as they stop. */
    @Override
    public void close() {
        context.removeBundleListener(topicsWatch);
        ready.close();
        closeToStorage();
        services.forEach(ServiceRegistration::unregister);
        whiteboard.close();
        broker.close();
        valueTypes.close();
        platform.close();
    }

    private void onBundleEvent(BundleEvent event) {
        if (TOPICS_BUNDLE.equals(event.getBundle().getSymbolicName())) {
            lookForTopics();
            if (!broker.isStorageUp()) {
                ready.withdraw();
            }
        }
    }

    /** The broker starts before storage does, and must not confirm in between as if no topic were bound. */
    private void lookForTopics() {
        broker.expectBindings(Stream.of(context.getBundles())
                .anyMatch(bundle ->
                        TOPICS_BUNDLE.equals(bundle.getSymbolicName()) && bundle.getState() != Bundle.UNINSTALLED));
    }

    /** The framework releases a bundle's service when that bundle stops, which ends its registrations. */
    private final class ClientPerBundle implements ServiceFactory<BrokerClient> {
        @Override
        public BrokerClient getService(Bundle bundle, ServiceRegistration<BrokerClient> registration) {
            return clientFor(broker, bundle);
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<BrokerClient> registration, BrokerClient client) {
            client.close();
        }
    }
}
