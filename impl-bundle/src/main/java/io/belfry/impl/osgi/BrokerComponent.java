package io.belfry.impl.osgi;

import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.SettingsFile;
import io.belfry.spi.DistributedPubSubProxy;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.Designate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the broker with Config Admin's settings, on the provider with the highest ranking. */
@Component(
        service = {},
        immediate = true,
        configurationPid = Settings.PID)
@Designate(ocd = SettingsDefinition.class)
public final class BrokerComponent {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerComponent.class);

    private final BundleContext context;
    private final LastMembership lastMembership;

    /** Not sorted, since a ranking can change. */
    private final Map<ServiceReference<DistributedPubSubProxy>, DistributedPubSubProxy> providers = new HashMap<>();

    private @Nullable RunningBroker running;

    @Activate
    public BrokerComponent(BundleContext context) {
        this.context = context;
        this.lastMembership =
                new LastMembership(context.getDataFile("membership").toPath());
    }

    /** Wrong settings change nothing; at the start, they leave a one-node broker that confirms nothing and has no storage. */
    @Activate
    @Modified
    synchronized void configure(Map<String, Object> properties) {
        try {
            Settings settings = Settings.parse(
                    properties, Path.of(Objects.requireNonNullElse(context.getProperty("karaf.base"), "")));
            lastMembership.check(properties, settings);
            if (running != null && settings.hasSameIdentity(running.broker().settings())) {
                running.apply(settings);
            } else {
                restart(settings, true);
            }
            lastMembership.note(settings);
        } catch (IllegalArgumentException e) {
            String problem = SettingsFile.refusal(Settings.PID, e);
            LOG.error("{}", problem);
            (running == null ? restart(Settings.DEFAULTS, false) : running)
                    .broker()
                    .showRefusedSettings(problem);
        }
    }

    @Deactivate
    synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    @Reference(
            service = DistributedPubSubProxy.class,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC)
    synchronized void addProvider(ServiceReference<DistributedPubSubProxy> reference, DistributedPubSubProxy provider) {
        providers.put(reference, provider);
        useBestProvider();
    }

    synchronized void updatedProvider(ServiceReference<DistributedPubSubProxy> reference) {
        useBestProvider();
    }

    synchronized void removeProvider(ServiceReference<DistributedPubSubProxy> reference) {
        providers.remove(reference);
        if (context.getBundle(Constants.SYSTEM_BUNDLE_ID).getState() == Bundle.STOPPING) {
            // The provider may stop before this bundle does. The others should still hear that the subscriptions end.
            stop();
        } else {
            useBestProvider();
        }
    }

    /** Starts a new broker, as a new member or cluster name requires. Its services are replaced, so applications subscribe anew. */
    private RunningBroker restart(Settings settings, boolean accepted) {
        stop();
        RunningBroker started = new RunningBroker(context, settings, new SecureRandom().nextLong());
        running = started;
        useBestProvider();
        if (accepted) {
            started.openToStorage();
        } else {
            started.broker().awaitSettings();
        }
        started.publishServices();
        return started;
    }

    private void useBestProvider() {
        if (running != null) {
            running.broker()
                    .useProvider(providers.isEmpty() ? null : providers.get(Collections.max(providers.keySet())));
        }
    }
}
