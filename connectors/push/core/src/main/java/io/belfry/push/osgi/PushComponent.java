package io.belfry.push.osgi;

import io.belfry.api.admin.ProblemSource;
import io.belfry.model.internal.SettingsRefusal;
import io.belfry.push.PushDrain;
import io.belfry.push.PushSettings;
import io.belfry.spi.push.Pusher;
import io.belfry.topic.internal.PushedTopics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the drain beside the queue, with the pushers of the whiteboard. */
@Component(
        service = {},
        immediate = true,
        configurationPid = PushSettings.PID)
@Designate(ocd = PushComponent.Definition.class)
public final class PushComponent {
    private static final Logger LOG = LoggerFactory.getLogger(PushComponent.class);

    @ObjectClassDefinition(name = "Belfry push", description = "Where topics may be pushed to")
    @interface Definition {
        @AttributeDefinition(
                required = false,
                description = "Hosts, *.domain, host:port, addresses and CIDR ranges, parted by commas.")
        String allowed_endpoints() default "";

        @AttributeDefinition(
                required = false,
                min = "100",
                max = "3600000",
                description = "How long an endpoint may take to connect, read what is sent, and confirm it.")
        int reply_timeout_millis() default PushSettings.DEFAULT_TIMEOUT_MILLIS;
    }

    private final SettingsRefusal refusal = new SettingsRefusal(PushSettings.PID);
    private final ServiceRegistration<ProblemSource> health;
    private final PushedTopics topics;
    private final Map<ServiceReference<Pusher>, Pusher> pushers = new HashMap<>();
    private PushSettings settings = PushSettings.parse(Map.of());
    private @Nullable PushDrain drain;

    @Activate
    public PushComponent(BundleContext context, @Reference PushedTopics topics) {
        this.health = context.registerService(ProblemSource.class, refusal, null);
        this.topics = topics;
    }

    /** Wrong settings change nothing, so at the start they leave no endpoint allowed. */
    @Activate
    @Modified
    synchronized void configure(Map<String, Object> properties) {
        try {
            settings = PushSettings.parse(properties);
            refusal.accept();
        } catch (IllegalArgumentException e) {
            LOG.error("{}", refusal.refuse(e));
        }
        if (drain == null) {
            drain = new PushDrain(topics, settings, ranked());
        } else {
            apply();
        }
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    synchronized void addPusher(Pusher pusher, ServiceReference<Pusher> reference) {
        pushers.put(reference, pusher);
        apply();
    }

    synchronized void removePusher(ServiceReference<Pusher> reference) {
        pushers.remove(reference);
        apply();
    }

    @Deactivate
    synchronized void stop() {
        health.unregister();
        if (drain != null) {
            drain.close();
            drain = null;
        }
    }

    private void apply() {
        if (drain != null) {
            drain.configure(settings, ranked());
        }
    }

    private List<Pusher> ranked() {
        return pushers.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.reverseOrder()))
                .map(Map.Entry::getValue)
                .toList();
    }
}
