package io.belfry.odl;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.ProblemSource;
import io.belfry.spi.MemberSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.jspecify.annotations.Nullable;
import org.opendaylight.controller.cluster.ActorSystemProvider;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers the controllers to the broker as its members. The last list is kept in a file, for a start while one is down. */
@Component(immediate = true)
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.spi.MemberSource'")
public final class MembersComponent implements ProblemSource {
    private static final Logger LOG = LoggerFactory.getLogger(MembersComponent.class);

    private final BundleContext context;
    private final Path file;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("belfry-odl-members").factory());

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable ActorSystemProvider actors;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable BrokerView broker;

    private volatile Optional<String> obstacle = Optional.empty();
    private @Nullable ControllerCensus census;
    private @Nullable ControllerList offered;
    private @Nullable ServiceRegistration<MemberSource> registration;

    @Activate
    public MembersComponent(BundleContext context) throws IOException {
        this.context = context;
        file = context.getDataFile("controllers.properties").toPath();
        ControllerList.read(file).ifPresent(this::offer);
        var unused = thread.scheduleWithFixedDelay(this::review, 0, 1, TimeUnit.SECONDS);
    }

    /** Only while the broker has no members, so that one which goes by its own settings is not troubled. */
    @Override
    public List<String> problems() {
        BrokerView view = broker;
        return view != null && view.members().size() > 1
                ? List.of()
                : obstacle.stream().toList();
    }

    @Deactivate
    void stop() {
        thread.close();
        if (registration != null) {
            registration.unregister();
        }
    }

    private void review() {
        ActorSystemProvider provider = actors;
        try {
            if (provider != null) {
                review(provider.getActorSystem());
            }
        } catch (IOException | RuntimeException e) {
            obstacle = Optional.of("OpenDaylight's members cannot be read: " + e);
            LOG.debug("It is tried again shortly.", e);
        }
    }

    private void review(ActorSystem system) throws IOException {
        Cluster cluster = Cluster.get(system);
        if (census == null) {
            census = new ControllerCensus(
                    cluster.selfAddress().toString(),
                    nameOf(cluster.getSelfRoles()),
                    system.settings().config().getStringList("pekko.cluster.seed-nodes"),
                    offered == null ? Map.of() : offered.names());
        }
        boolean joined = false;
        for (Member member : cluster.state().getMembers()) {
            census.see(member.address().toString(), nameOf(member.getRoles()));
            joined = true;
        }
        obstacle = census.obstacle();
        Optional<ControllerList> list = census.list();
        if (joined && list.isPresent() && !list.get().equals(offered)) {
            list.get().write(file);
            offer(list.get());
        }
    }

    private void offer(ControllerList list) {
        ServiceRegistration<MemberSource> before = registration;
        offered = list;
        registration = context.registerService(MemberSource.class, list, null);
        if (before != null) {
            before.unregister();
        }
    }

    /** Pekko adds a role for the data centre. */
    private static String nameOf(Collection<String> roles) {
        return roles.stream()
                .filter(role -> !role.startsWith("dc-"))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("a controller has no role in pekko.conf"));
    }
}
