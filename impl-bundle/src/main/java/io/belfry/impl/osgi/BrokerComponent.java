package io.belfry.impl.osgi;

import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.SettingsFile;
import io.belfry.model.osgi.internal.DeclaredServices;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.MemberSource;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.SynchronousBundleListener;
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

    private final SynchronousBundleListener sourceWatch = this::onBundleEvent;
    private @Nullable RunningBroker running;
    private Map<String, Object> properties = Map.of();
    /** Whether the broker waits for a source of members. */
    private volatile boolean awaited;
    /** Kept when its source stops, so that this member stays one. */
    private @Nullable ContainerMembers containerMembers;

    @Activate
    public BrokerComponent(BundleContext context) {
        this.context = context;
        this.lastMembership =
                new LastMembership(context.getDataFile("membership").toPath());
    }

    @Activate
    synchronized void start(Map<String, Object> first) {
        context.addBundleListener(sourceWatch);
        configure(first);
    }

    /** Wrong settings change nothing; at the start, they leave a one-node broker that confirms nothing and has no storage. */
    @Modified
    synchronized void configure(Map<String, Object> next) {
        properties = next;
        awaited = false;
        try {
            Path base = Path.of(Objects.requireNonNullElse(context.getProperty("karaf.base"), ""));
            Settings settings = Settings.parse(properties, base);
            if (settings.members().isEmpty() && containerMembers != null) {
                settings = containerMembers.fill(properties, settings, base);
                lastMembership.checkName(settings);
            } else if (settings.members().isEmpty() && awaitsSource(settings)) {
                awaited = true;
                return;
            }
            lastMembership.check(properties, settings);
            if (running != null && settings.hasSameIdentity(running.broker().settings())) {
                running.apply(settings);
            } else {
                restart(settings, null);
            }
            lastMembership.note(settings);
        } catch (IllegalArgumentException e) {
            String problem = SettingsFile.refusal(Settings.PID, e);
            LOG.error("{}", problem);
            (running == null
                            ? restart(Settings.DEFAULTS, "This member's settings were refused. See belfry:members.")
                            : running)
                    .broker()
                    .showRefusedSettings(problem);
        }
    }

    @Deactivate
    void deactivate() {
        context.removeBundleListener(sourceWatch);
        stop();
    }

    @Reference(
            service = MemberSource.class,
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC)
    synchronized void addMemberSource(MemberSource source) {
        containerMembers = ContainerMembers.of(source);
        reconfigure();
    }

    void removeMemberSource(MemberSource source) {
        LOG.debug("The members stay as {} listed them.", source);
    }

    private synchronized void stop() {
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

    /** Keeps a broker that lists no members from acting as a cluster of one while its container has yet to list them. */
    private boolean awaitsSource(Settings settings) {
        Optional<String> source = Stream.of(context.getBundles())
                .filter(bundle -> DeclaredServices.declares(bundle, MemberSource.class))
                .map(Bundle::getSymbolicName)
                .findAny();
        if (source.isEmpty()
                || (running != null && !running.broker().settings().others().isEmpty())) {
            return false;
        }
        String why = "This member waits for " + source.get()
                + " to list the cluster's members. To go on without that, set members.";
        RunningBroker waiting = running == null ? restart(settings, why) : running;
        waiting.closeToStorage();
        waiting.broker().awaitSettings(why);
        waiting.broker().showRefusedSettings(why);
        return true;
    }

    private void onBundleEvent(BundleEvent event) {
        if (event.getType() == BundleEvent.UNINSTALLED
                ? awaited
                : event.getType() == BundleEvent.INSTALLED
                        && DeclaredServices.declares(event.getBundle(), MemberSource.class)) {
            reconfigure();
        }
    }

    private synchronized void reconfigure() {
        if (running != null) {
            configure(properties);
        }
    }

    /** Starts a new broker, as a new member or cluster name requires. Its services are replaced, so applications subscribe anew. */
    private RunningBroker restart(Settings settings, @Nullable String whyUnsure) {
        stop();
        RunningBroker started = new RunningBroker(context, settings, new SecureRandom().nextLong());
        running = started;
        useBestProvider();
        if (whyUnsure == null) {
            started.openToStorage();
        } else {
            started.broker().awaitSettings(whyUnsure);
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
