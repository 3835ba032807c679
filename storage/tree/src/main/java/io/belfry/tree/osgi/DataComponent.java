package io.belfry.tree.osgi;

import io.belfry.api.data.DataBroker;
import io.belfry.api.data.ShardAdmin;
import io.belfry.impl.internal.Router;
import io.belfry.model.internal.SettingsFile;
import io.belfry.tree.DataBrokerImpl;
import io.belfry.tree.DataClient;
import io.belfry.tree.DataSettings;
import io.belfry.tree.internal.Annex;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the data broker beside the notification broker, and publishes its services. */
@Component(
        service = {},
        immediate = true,
        configurationPid = DataSettings.PID)
@Designate(ocd = DataSettingsDefinition.class)
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.data.DataBroker'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.data.ShardAdmin'")
public final class DataComponent {
    private static final Logger LOG = LoggerFactory.getLogger(DataComponent.class);

    private record Running(
            DataBrokerImpl broker, WhiteboardDataListeners whiteboard, List<ServiceRegistration<?>> services) {}

    private final BundleContext context;
    private final Router router;
    private final Annex.@Nullable Source annexes;
    private @Nullable Running running;

    @Activate
    public DataComponent(
            BundleContext context,
            @Reference Router router,
            @Reference ConfigurationAdmin admin,
            @Reference(cardinality = ReferenceCardinality.OPTIONAL, policyOption = ReferencePolicyOption.GREEDY)
                    Annex.@Nullable Source annexes) {
        QuietRatis.apply(admin);
        this.annexes = annexes;
        this.context = context;
        this.router = router;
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
                running.broker().apply(settings);
                return;
            }
        } catch (IllegalArgumentException e) {
            String problem = SettingsFile.refusal(DataSettings.PID, e);
            LOG.error("{}", problem);
            if (running != null) {
                running.broker().showRefusedSettings(problem);
            }
            return;
        }
        DataBrokerImpl broker = DataBrokerImpl.start(router, settings, annexes == null ? null : annexes.open(router));
        WhiteboardDataListeners whiteboard = new WhiteboardDataListeners(context, broker);
        whiteboard.open();
        running = new Running(
                broker,
                whiteboard,
                List.of(
                        context.registerService(ShardAdmin.class, broker, null),
                        context.registerService(DataBroker.class, new ClientPerBundle(broker), null)));
    }

    /** The services go first, so that applications can still commit as they stop. */
    @Deactivate
    synchronized void stop() {
        if (running != null) {
            running.services().forEach(ServiceRegistration::unregister);
            running.whiteboard().close();
            running.broker().close();
            running = null;
        }
    }

    static DataClient clientFor(DataBrokerImpl broker, Bundle bundle) {
        return broker.client(Objects.requireNonNullElse(bundle.getSymbolicName(), bundle.getLocation()));
    }

    private record ClientPerBundle(DataBrokerImpl broker) implements ServiceFactory<DataBroker> {
        @Override
        public DataBroker getService(Bundle bundle, ServiceRegistration<DataBroker> registration) {
            return clientFor(broker, bundle);
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<DataBroker> registration, DataBroker client) {
            ((DataClient) client).close();
        }
    }
}
