package io.belfry.provider.akka;

import com.typesafe.config.ConfigFactory;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import org.osgi.service.component.annotations.Component;

/**
 * Carries frames over Akka Cluster with Artery TCP, at each member's base port. It holds no state, works with or
 * without OSGi, and is safe for any thread.
 */
@Component(service = DistributedPubSubProxy.class)
public final class AkkaPubSubBrokerProxy implements DistributedPubSubProxy {
    /** Starts nothing; {@link #open} does. */
    public AkkaPubSubBrokerProxy() {}

    @Override
    public String name() {
        return "akka";
    }

    @Override
    public boolean securesFrames() {
        return true;
    }

    @Override
    public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
        return AkkaSession.open(plan, listener, ConfigFactory.empty());
    }
}
