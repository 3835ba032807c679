package io.belfry.odl;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import io.belfry.api.Registration;
import io.belfry.mdsal.internal.ControllerCluster;
import java.util.function.BiConsumer;
import org.apache.pekko.cluster.Cluster;
import org.opendaylight.controller.cluster.ActorSystemProvider;
import org.opendaylight.mdsal.eos.dom.api.DOMEntityOwnershipService;
import org.opendaylight.mdsal.singleton.api.ClusterSingletonService;
import org.opendaylight.mdsal.singleton.api.ClusterSingletonServiceProvider;
import org.opendaylight.mdsal.singleton.api.ServiceGroupIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifierWithPredicates;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs the bridge's duties as cluster singletons, so that the controller's own majority decides whose turn it is. */
@Component(immediate = true)
public final class SingletonCluster implements ControllerCluster {
    /** The entities whose owners run the singletons of the same names. */
    private static final String SINGLETONS = "org.opendaylight.mdsal.ServiceEntityType";

    private static final String OURS = "belfry-mdsal/";

    private final String selfAddress;
    private final ClusterSingletonServiceProvider singletons;
    private final DOMEntityOwnershipService entities;

    @Activate
    public SingletonCluster(
            @Reference ActorSystemProvider actors,
            @Reference ClusterSingletonServiceProvider singletons,
            @Reference DOMEntityOwnershipService entities) {
        selfAddress = Cluster.get(actors.getActorSystem()).selfAddress().toString();
        this.singletons = singletons;
        this.entities = entities;
    }

    @Override
    public String selfAddress() {
        return selfAddress;
    }

    @Override
    public Registration offer(String name, Duty duty) {
        return singletons.registerClusterSingletonService(new Singleton(new ServiceGroupIdentifier(OURS + name), duty))
                ::close;
    }

    @Override
    public Registration watchSingletons(BiConsumer<String, Boolean> runsHere) {
        return entities.registerListener(SINGLETONS, (entity, change, inJeopardy) -> {
            if (entity.getIdentifier().getLastPathArgument() instanceof NodeIdentifierWithPredicates entry) {
                entry.values().stream()
                        .map(Object::toString)
                        .filter(name -> !name.startsWith(OURS))
                        .forEach(name -> runsHere.accept(name, change.isOwner()));
            }
        })::close;
    }

    private record Singleton(ServiceGroupIdentifier identifier, Duty duty) implements ClusterSingletonService {
        @Override
        public ServiceGroupIdentifier getIdentifier() {
            return identifier;
        }

        @Override
        public void instantiateServiceInstance() {
            duty.start();
        }

        @Override
        public ListenableFuture<?> closeServiceInstance() {
            SettableFuture<Boolean> closed = SettableFuture.create();
            var unused = duty.stop().whenComplete((done, failure) -> closed.set(true));
            return closed;
        }
    }
}
