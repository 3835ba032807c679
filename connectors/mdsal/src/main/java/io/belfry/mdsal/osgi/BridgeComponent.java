package io.belfry.mdsal.osgi;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.ProblemSource;
import io.belfry.mdsal.Bridge;
import io.belfry.mdsal.BridgeReport;
import io.belfry.mdsal.BridgeSettings;
import java.util.List;
import java.util.Map;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;
import org.opendaylight.mdsal.dom.api.DOMSchemaService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;

/** Runs the bridge for as long as both brokers do. It is a service for its console command, and for health. */
@Component(
        service = {BridgeComponent.class, ProblemSource.class},
        immediate = true,
        configurationPid = BridgeSettings.PID)
@Designate(ocd = BridgeSettingsDefinition.class)
public final class BridgeComponent implements ProblemSource {
    private final Bridge bridge;

    @Activate
    public BridgeComponent(
            Map<String, Object> properties,
            @Reference NotificationProviderService broker,
            @Reference BrokerView view,
            @Reference DOMSchemaService schemas,
            @Reference DOMNotificationService notifications,
            @Reference DOMNotificationPublishService publisher) {
        bridge = new Bridge(view.memberName(), broker, schemas, notifications, publisher);
        bridge.configure(properties);
    }

    public BridgeReport report() {
        return bridge.report();
    }

    @Override
    public List<String> problems() {
        return report().problems();
    }

    @Modified
    void configure(Map<String, Object> properties) {
        bridge.configure(properties);
    }

    @Deactivate
    void stop() {
        bridge.close();
    }
}
