package io.belfry.impl.sealing;

import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.SerialTask;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * A provider's session with every frame sealed. Of the nodes that the provider reaches, the broker hears only of those
 * that prove to have the cluster's key. Safe for any thread.
 */
public final class SealedSession implements ProxySession {
    private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1) / PeerSeals.TICKS_PER_SECOND;
    private static final int MAX_REFUSALS_SHOWN = 16;

    private final String cluster;
    private final String self;
    private final List<SecretKey> secrets;
    private final Facilities facilities;
    private final ProxyListener broker;
    private final SerialTask tending;
    private final AtomicBoolean tickDue = new AtomicBoolean();

    /** One for each node that the provider reaches now. */
    private final Map<String, PeerSeals> correspondents = new ConcurrentHashMap<>();

    private volatile @Nullable ProxySession carrier;
    private volatile boolean closed;

    // Guarded by this, which is never held while the provider is called.
    private Set<String> reachable = Set.of();
    private List<String> providerProblems = List.of();
    private List<String> problems = List.of();

    private SealedSession(ClusterPlan plan, List<SecretKey> secrets, Facilities facilities, ProxyListener broker) {
        this.cluster = plan.clusterName();
        this.self = plan.self().name();
        this.secrets = secrets;
        this.facilities = facilities;
        this.broker = broker;
        this.tending = new SerialTask(facilities.platform().dispatchers(), this::tend);
    }

    /** Opens the provider. The first secret seals, and any may open. */
    public static ProxySession open(
            DistributedPubSubProxy provider,
            ClusterPlan plan,
            List<SecretKey> secrets,
            Facilities facilities,
            ProxyListener broker)
            throws IOException {
        SealedSession session = new SealedSession(plan, secrets, facilities, broker);
        session.carrier = provider.open(plan, session.new Arrivals());
        session.tick();
        return session;
    }

    @Override
    public int maxFrameBytes() {
        return carrier().maxFrameBytes() - Seal.OVERHEAD;
    }

    @Override
    public void send(String member, byte[] frame) {
        PeerSeals peerSeals = correspondents.get(member);
        if (peerSeals != null) {
            peerSeals.send(carrier(), frame);
        }
    }

    @Override
    public void reconnect(String member) {
        carrier().reconnect(member);
    }

    @Override
    public void update(ClusterPlan plan) {
        carrier().update(plan);
    }

    @Override
    public void close() {
        closed = true;
        carrier().close();
    }

    private ProxySession carrier() {
        return Objects.requireNonNull(carrier);
    }

    private void tick() {
        if (!closed) {
            tickDue.set(true);
            tending.signal();
            facilities.platform().schedule(this::tick, TICK_NANOS);
        }
    }

    private void tend() {
        ProxySession session = carrier;
        if (session == null || closed) {
            return;
        }
        boolean tick = tickDue.getAndSet(false);
        correspondents.forEach((member, peerSeals) -> {
            try {
                peerSeals.tend(session, tick);
            } catch (RuntimeException e) {
                facilities.warnings().warn("send " + member, "The provider failed to send to " + member, e);
            }
        });
        report();
    }

    private synchronized void report() {
        Set<String> proved = correspondents.entrySet().stream()
                .filter(entry -> entry.getValue().isProved())
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
        if (!proved.equals(reachable)) {
            reachable = proved;
            broker.onReachable(proved);
        }
        List<String> now = new ArrayList<>(providerProblems);
        new TreeMap<>(correspondents).forEach((member, peerSeals) -> {
            Counter refusal = peerSeals.refusal();
            if (refusal != null && now.size() < providerProblems.size() + MAX_REFUSALS_SHOWN) {
                now.add("A node that calls itself " + member + " is refused: " + explain(refusal));
            }
        });
        if (!now.equals(problems)) {
            problems = List.copyOf(now);
            broker.onProblems(problems);
        }
    }

    private static String explain(Counter refusal) {
        return switch (refusal) {
            case FRAMES_UNSEALED -> "it has no keys. Give it its own, or shut it out.";
            case FRAMES_UNKNOWN_VERSION -> "it seals frames in another version. Run the same release on both.";
            default -> "its keys are not this cluster's. Compare belfry:keys on both.";
        };
    }

    private final class Arrivals implements ProxyListener {
        @Override
        public void onReachable(Set<String> members) {
            correspondents.keySet().retainAll(members);
            for (String member : members) {
                correspondents.computeIfAbsent(
                        member,
                        name -> new PeerSeals(
                                new Direction(cluster, self, name, secrets), facilities.counters(), tending::signal));
            }
            report();
            tending.signal();
        }

        @Override
        public void onFrame(String member, byte[] message) {
            PeerSeals peerSeals = correspondents.get(member);
            if (peerSeals == null) {
                facilities.counters().increment(Counter.FRAMES_FOREIGN);
                return;
            }
            byte[] frame = peerSeals.receive(message);
            if (frame != null) {
                broker.onFrame(member, frame);
            }
        }

        @Override
        public void onProblems(List<String> now) {
            synchronized (SealedSession.this) {
                providerProblems = List.copyOf(now);
                report();
            }
        }
    }
}
