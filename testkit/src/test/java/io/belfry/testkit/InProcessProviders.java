package io.belfry.testkit;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.RealWorld;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Providers on the in-process network: one network for each cluster, whose threads end with its last session. */
final class InProcessProviders {
    private record Cluster(RealWorld world, Network network, AtomicInteger sessions) {}

    private final Map<String, Cluster> clusters = new HashMap<>();

    /** What a provider does wrong. */
    interface Flaw {
        Flaw NONE = new Flaw() {};

        default ProxyListener wrap(ProxyListener listener) {
            return listener;
        }

        default void send(ProxySession session, String member, byte[] frame) {
            session.send(member, frame);
        }
    }

    DistributedPubSubProxy provider(Flaw flaw) {
        return new DistributedPubSubProxy() {
            @Override
            public String name() {
                return "in-process";
            }

            @Override
            public ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException {
                return InProcessProviders.this.open(plan, listener, flaw);
            }
        };
    }

    private synchronized ProxySession open(ClusterPlan plan, ProxyListener listener, Flaw flaw) throws IOException {
        String name = plan.clusterName();
        Cluster cluster = clusters.computeIfAbsent(name, unused -> {
            var world = new RealWorld();
            return new Cluster(world, new Network(world), new AtomicInteger());
        });
        cluster.sessions().incrementAndGet();
        ProxySession session = cluster.network().provider().open(plan, flaw.wrap(listener));
        return new ProxySession() {
            @Override
            public int maxFrameBytes() {
                return session.maxFrameBytes();
            }

            @Override
            public void send(String member, byte[] frame) {
                flaw.send(session, member, frame);
            }

            @Override
            public void update(ClusterPlan next) {
                session.update(next);
            }

            @Override
            public void close() {
                session.close();
                release(name);
            }
        };
    }

    private synchronized void release(String name) {
        if (clusters.get(name).sessions().decrementAndGet() == 0) {
            clusters.remove(name).world().close();
        }
    }
}
