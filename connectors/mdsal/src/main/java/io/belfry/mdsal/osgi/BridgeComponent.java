package io.belfry.mdsal.osgi;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Connector;
import io.belfry.api.admin.ProblemSource;
import io.belfry.mdsal.Bridge;
import io.belfry.mdsal.BridgeReport;
import io.belfry.mdsal.BridgeSettings;
import io.belfry.mdsal.ControllerServices;
import io.belfry.model.internal.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;

/** Runs the bridge for as long as both brokers do. It is a service for its console command, and for health. */
@Component(
        service = {BridgeComponent.class, Connector.class, ProblemSource.class},
        immediate = true,
        configurationPid = BridgeSettings.PID)
@Designate(ocd = BridgeSettingsDefinition.class)
public final class BridgeComponent implements Connector {
    private final ServiceRegistration<DOMNotificationService> policyListeners;
    private final Bridge bridge;

    @Activate
    public BridgeComponent(
            BundleContext context,
            Map<String, Object> properties,
            @Reference NotificationProviderService broker,
            @Reference BrokerView view,
            @Reference DOMSchemaService schemas,
            @Reference(target = "(!(type=belfry))") DOMNotificationService notifications,
            @Reference DOMNotificationPublishService publisher) {
        bridge = new Bridge(view, broker, schemas, notifications, publisher);
        bridge.configure(properties);
        // MD-SAL makes a Binding-aware twin of it, with the same properties. Only who asks for it gets either.
        policyListeners = context.registerService(
                DOMNotificationService.class,
                bridge.policyListeners(),
                FrameworkUtil.asDictionary(Map.of("type", "belfry", Constants.SERVICE_RANKING, Integer.MIN_VALUE)));
    }

    public BridgeReport report() {
        return bridge.report();
    }

    @Override
    public List<String> problems() {
        return report().problems();
    }

    @Override
    public boolean isReady() {
        return bridge.isReady();
    }

    @Override
    public Map<String, Map<String, Long>> counters() {
        Map<String, Map<String, Long>> types = new HashMap<>();
        report().rows()
                .forEach(row -> row.counts().forEach((counter, count) -> {
                    if (count > 0) {
                        types.computeIfAbsent(row.type(), unused -> new HashMap<>())
                                .merge(Words.of(counter), count, Long::sum);
                    }
                }));
        return types;
    }

    void use(@Nullable ControllerServices controller) {
        bridge.use(controller);
    }

    @Modified
    void configure(Map<String, Object> properties) {
        bridge.configure(properties);
    }

    @Deactivate
    void stop() {
        policyListeners.unregister();
        bridge.close();
    }
}
