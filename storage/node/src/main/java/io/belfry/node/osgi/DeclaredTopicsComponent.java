package io.belfry.node.osgi;

import io.belfry.api.admin.ProblemSource;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.SettingsRefusal;
import io.belfry.node.DeclaredTopics;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Declares what the settings file lists. It is made anew for each change of the file, which ends the earlier declarations that
 * still wait. It registers its service itself, since Declarative Services would copy an endpoint's password into its properties.
 */
@Component(
        service = {},
        immediate = true,
        configurationPid = DeclaredTopics.PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE)
@Designate(ocd = DeclaredTopicsDefinition.class)
public final class DeclaredTopicsComponent {
    private static final Logger LOG = LoggerFactory.getLogger(DeclaredTopicsComponent.class);

    private final ServiceRegistration<ProblemSource> health;

    @Activate
    public DeclaredTopicsComponent(
            BundleContext context,
            Map<String, Object> properties,
            @Reference TopicService topics,
            @Reference BucketService buckets) {
        SettingsRefusal refusal = new SettingsRefusal(DeclaredTopics.PID);
        try {
            DeclaredTopics.parse(properties).declare(topics, buckets);
        } catch (IllegalArgumentException | IllegalStateException e) {
            LOG.error("{}", refusal.refuse(new IllegalArgumentException(e.getMessage(), e)));
        }
        health = context.registerService(ProblemSource.class, refusal, null);
    }

    @Deactivate
    void stop() {
        health.unregister();
    }
}
