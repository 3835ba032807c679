package io.belfry.provider.hazelcast;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import org.osgi.service.component.annotations.Component;

/**
 * Carries frames over embedded Hazelcast, at each member's base port plus one. It outranks the Akka provider. It holds
 * no state, works with or without OSGi, and is safe for any thread.
 */
@Component(service = DistributedPubSubProxy.class, property = "service.ranking:Integer=100")
public final class HazelcastPubSubProxy implements DistributedPubSubProxy {
    /** Starts nothing; {@link #open} does. */
    public HazelcastPubSubProxy() {}

    @Override
    public String name() {
        return "hazelcast";
    }

    @Override
    public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
        return HazelcastSession.open(plan, listener);
    }
}
