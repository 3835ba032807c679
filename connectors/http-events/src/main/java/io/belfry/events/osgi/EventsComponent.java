package io.belfry.events.osgi;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.ProblemSource;
import io.belfry.api.queue.TopicService;
import io.belfry.events.EventsServlet;
import io.belfry.events.EventsSettings;
import io.belfry.model.internal.SettingsRefusal;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.web.internal.CommandRules;
import io.belfry.web.internal.HttpWhiteboard;
import java.util.Map;
import java.util.Optional;
import javax.servlet.Servlet;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the routes on Karaf's HTTP whiteboard for as long as the broker runs. */
@Component(
        service = {},
        immediate = true,
        configurationPid = EventsSettings.PID)
@Designate(ocd = EventsSettingsDefinition.class)
public final class EventsComponent {
    private static final Logger LOG = LoggerFactory.getLogger(EventsComponent.class);

    private final SettingsRefusal refusal = new SettingsRefusal(EventsSettings.PID);
    private final ServiceRegistration<ProblemSource> health;
    private final EventsServlet servlet;
    private final ServiceRegistration<Servlet> registration;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable TopicService topics;

    @Activate
    public EventsComponent(
            BundleContext context,
            Map<String, Object> properties,
            @Reference NotificationProviderService broker,
            @Reference BrokerView view,
            @Reference MemoryAccounts accounts,
            @Reference ConfigurationAdmin configurations) {
        servlet = new EventsServlet(
                broker,
                view,
                accounts,
                () -> Optional.ofNullable(topics),
                new CommandRules(configurations),
                checked(properties).orElseGet(() -> EventsSettings.parse(Map.of())));
        health = context.registerService(ProblemSource.class, refusal, null);
        registration =
                HttpWhiteboard.register(context, Servlet.class, servlet, "belfry-events", EventsServlet.paths(), 0);
    }

    @Modified
    void configure(Map<String, Object> properties) {
        checked(properties).ifPresent(servlet::apply);
    }

    /** The servlet closes first, so that its last answers still have their container. */
    @Deactivate
    void stop() {
        servlet.close();
        registration.unregister();
        health.unregister();
    }

    private Optional<EventsSettings> checked(Map<String, Object> properties) {
        try {
            EventsSettings settings = EventsSettings.parse(properties);
            refusal.accept();
            return Optional.of(settings);
        } catch (IllegalArgumentException e) {
            LOG.error("{}", refusal.refuse(e));
            return Optional.empty();
        }
    }
}
