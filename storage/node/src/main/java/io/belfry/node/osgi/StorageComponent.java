package io.belfry.node.osgi;

import io.belfry.api.admin.ProblemSource;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.model.internal.SettingsFile;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.managed.BundleScope;
import io.belfry.tree.DataClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the storage node beside the broker, and publishes its services. */
@Component(
        service = {},
        immediate = true,
        configurationPid = DataSettings.PID)
@Designate(ocd = DataSettingsDefinition.class)
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.data.DataBroker'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.data.ShardAdmin'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.queue.TopicService'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.queue.BucketService'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.topic.internal.PushedTopics'")
public final class StorageComponent {
    private static final Logger LOG = LoggerFactory.getLogger(StorageComponent.class);

    private record Running(
            StorageNode node, WhiteboardDataListeners whiteboard, List<ServiceRegistration<?>> services) {}

    private final BundleContext context;
    private final BrokerServices broker;
    private @Nullable Running running;

    @Activate
    public StorageComponent(
            BundleContext context, @Reference BrokerServices broker, @Reference ConfigurationAdmin admin) {
        QuietRatis.apply(admin);

        this.context = context;
        this.broker = broker;
    }

    /** Wrong settings change nothing. At the start they leave it stopped, since the default folder may be the wrong one. */
    @Activate
    @Modified
    synchronized void configure(Map<String, Object> properties) {
        DataSettings settings;
        try {
            settings = DataSettings.parse(
                    properties, Path.of(Objects.requireNonNullElse(context.getProperty("karaf.base"), "")));
            if (running != null) {
                running.node().apply(settings);
                return;
            }
        } catch (IllegalArgumentException e) {
            String problem = SettingsFile.refusal(DataSettings.PID, e);
            LOG.error("{}", problem);
            if (running != null) {
                running.node().showRefusedSettings(problem);
            }
            return;
        }
        StorageNode node = StorageNode.start(broker, settings);
        WhiteboardDataListeners whiteboard = new WhiteboardDataListeners(context, node);
        whiteboard.open();
        running = new Running(
                node,
                whiteboard,
                List.of(
                        context.registerService(PushedTopics.class, node.pushed(), null),
                        context.registerService(ProblemSource.class, node::applicationProblems, null),
                        context.registerService(
                                BucketService.class, new ScopePerBundle<BucketService>(node::buckets), null),
                        context.registerService(
                                TopicService.class, new ScopePerBundle<TopicService>(node::topics), null),
                        context.registerService(ShardAdmin.class, node, null),
                        context.registerService(DataBroker.class, new ClientPerBundle(node), null)));
    }

    /** The services go first, so that applications can still commit as they stop. */
    @Deactivate
    synchronized void stop() {
        if (running != null) {
            running.services().forEach(ServiceRegistration::unregister);
            running.whiteboard().close();
            running.node().close();
            running = null;
        }
    }

    static DataClient clientFor(StorageNode node, Bundle bundle) {
        return node.data(nameOf(bundle));
    }

    private static String nameOf(Bundle bundle) {
        return Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getLocation());
    }

    /** The framework releases a bundle's service when that bundle stops, which ends its consumers. */
    private static final class ScopePerBundle<S> implements ServiceFactory<S> {
        private final Function<BundleScope, S> services;
        private final Map<Bundle, BundleScope> scopes = new ConcurrentHashMap<>();

        ScopePerBundle(Function<BundleScope, S> services) {
            this.services = services;
        }

        @Override
        public S getService(Bundle bundle, ServiceRegistration<S> registration) {
            BundleScope scope = new BundleScope(nameOf(bundle));
            scopes.put(bundle, scope);
            return services.apply(scope);
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<S> registration, S service) {
            Optional.ofNullable(scopes.remove(bundle)).ifPresent(BundleScope::close);
        }
    }

    private record ClientPerBundle(StorageNode node) implements ServiceFactory<DataBroker> {
        @Override
        public DataBroker getService(Bundle bundle, ServiceRegistration<DataBroker> registration) {
            return clientFor(node, bundle);
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<DataBroker> registration, DataBroker client) {
            ((DataClient) client).close();
        }
    }
}
