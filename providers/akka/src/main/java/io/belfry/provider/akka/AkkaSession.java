package io.belfry.provider.akka;

import akka.actor.ActorSystem;
import akka.actor.ExtendedActorSystem;
import akka.actor.Props;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an actor system running until it is closed: whenever the actor stops, a new system takes its place. */
final class AkkaSession implements ProxySession {
    private static final Logger LOG = LoggerFactory.getLogger(AkkaSession.class);
    private static final int MAX_FRAME_BYTES = 64 * 1024;
    private static final long RESOLVE_SECONDS = 5;
    private static final long RETRY_SECONDS = 1;

    private final InetSocketAddress socket;
    private final Optional<Tls> tls;
    private final Config overrides;
    private final AkkaLinks links;
    private final Problems problems;
    private final AkkaAddressBook addresses;

    private final Thread keeper = new Thread(this::keepEngineRunning, "belfry-akka-keeper");
    private final Semaphore keeperCalls = new Semaphore(0);
    private final Thread resolver = new Thread(this::keepAddressesFresh, "belfry-akka-resolver");
    private final Semaphore resolverCalls = new Semaphore(0);

    private volatile ClusterPlan plan;
    private volatile @Nullable AkkaEngine engine;
    private volatile boolean closed;

    private AkkaSession(ClusterPlan plan, InetSocketAddress socket, ProxyListener listener, Config overrides)
            throws IOException {
        this.plan = plan;
        this.tls = plan.keys().map(keys -> new Tls(keys.tlsContext()));
        this.socket = socket;
        this.overrides = overrides;
        links = new AkkaLinks(listener);
        problems = new Problems(listener);
        addresses = new AkkaAddressBook(problems);
    }

    /** Opens a session whose Akka settings are the provider's own, under the given overrides. */
    static AkkaSession open(ClusterPlan plan, ProxyListener listener, Config overrides) throws IOException {
        InetAddress host = plan.bindAddress();
        if (host.isAnyLocalAddress()) {
            throw new IOException(
                    "Member %s has the host %s, which names no machine. List the address that others reach it at."
                            .formatted(plan.self().name(), plan.self().host()));
        }
        var session =
                new AkkaSession(plan, new InetSocketAddress(host, plan.self().port()), listener, overrides);
        session.startEngine();
        for (Thread thread : List.of(session.keeper, session.resolver)) {
            thread.setDaemon(true);
            thread.start();
        }
        return session;
    }

    @Override
    public int maxFrameBytes() {
        return MAX_FRAME_BYTES;
    }

    @Override
    public void send(String member, byte[] frame) {
        if (frame.length > MAX_FRAME_BYTES) {
            throw new IllegalArgumentException(
                    "A frame of %d bytes is over the limit of %d".formatted(frame.length, MAX_FRAME_BYTES));
        }
        links.send(member, frame);
    }

    @Override
    public void reconnect(String member) {
        AkkaEngine running = engine;
        if (running != null) {
            links.addressOf(member)
                    .ifPresent(
                            address -> ArteryConnections.redialFrames((ExtendedActorSystem) running.system(), address));
        }
    }

    @Override
    public void update(ClusterPlan plan) {
        this.plan = plan;
        resolverCalls.release();
    }

    @Override
    public void close() {
        closed = true;
        keeperCalls.release();
        resolverCalls.release();
        boolean interrupted = Thread.interrupted();
        try {
            keeper.join(TimeUnit.SECONDS.toMillis(20));
            // A look-up cannot be interrupted. If one hangs, its thread ends when it returns.
            resolver.join(TimeUnit.SECONDS.toMillis(2));
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    ActorSystem system() {
        AkkaEngine running = engine;
        if (running == null) {
            throw new IllegalStateException("No actor system is running");
        }
        return running.system();
    }

    private void startEngine() throws IOException {
        String cluster = plan.clusterName();
        String name = plan.self().name();
        Props actor = Props.create(
                AkkaPubSubActor.class,
                () -> new AkkaPubSubActor(cluster, name, addresses, links, problems, keeperCalls::release));
        Config role = ConfigFactory.parseMap(Map.of("akka.cluster.roles", List.of(AkkaRoster.role(name))));
        engine = AkkaEngine.start(socket, tls, overrides.withFallback(role), actor);
    }

    private void keepEngineRunning() {
        while (!closed || engine != null) {
            try {
                replaceEngine();
                problems.set(Problems.Source.ENGINE, List.of());
            } catch (IOException | RuntimeException | Error e) {
                LOG.debug("Akka did not start again", e);
                problems.set(
                        Problems.Source.ENGINE,
                        List.of(
                                e instanceof IOException
                                        ? String.valueOf(e.getMessage())
                                        : "Akka did not start: " + e));
                pause(keeperCalls, RETRY_SECONDS);
            }
        }
    }

    /** Waits until the actor stops or the session closes. */
    private void replaceEngine() throws IOException {
        AkkaEngine running = engine;
        if (running != null) {
            if (!closed) {
                keeperCalls.acquireUninterruptibly();
            }
            try {
                running.stop();
            } finally {
                engine = null;
                keeperCalls.drainPermits();
            }
        }
        if (!closed) {
            startEngine();
        }
    }

    private void keepAddressesFresh() {
        while (!closed) {
            try {
                addresses.refresh(plan);
                tls.ifPresent(this::lookForKeyless);
            } catch (RuntimeException | Error e) {
                LOG.warn("Looking up the members failed; it is tried again shortly.", e);
            }
            pause(resolverCalls, RESOLVE_SECONDS);
        }
    }

    /** Probes unreachable members for missing keys. Artery does not say why a connection failed, and they show no certificate to refuse. */
    private void lookForKeyless(Tls own) {
        problems.set(
                Problems.Source.KEYS,
                addresses.listed().entrySet().stream()
                        .filter(listed ->
                                !closed && !links.reaches(listed.getValue()) && own.isHungUpOnBy(listed.getKey()))
                        .map(listed ->
                                "The node at %s, listed as %s, is refused: it has no keys. Give it its own, or shut it out."
                                        .formatted(AkkaEngine.hostAndPort(listed.getKey()), listed.getValue()))
                        .sorted()
                        .toList());
    }

    private static void pause(Semaphore calls, long seconds) {
        try {
            if (calls.tryAcquire(seconds, TimeUnit.SECONDS)) {
                calls.drainPermits();
            }
        } catch (InterruptedException e) {
            LOG.debug("Interrupted, but only close() ends this thread", e);
        }
    }
}
