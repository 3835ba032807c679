package io.belfry.provider.akka;

import akka.actor.ActorRef;
import akka.actor.ActorSystem;
import akka.actor.Address;
import akka.actor.BootstrapSetup;
import akka.actor.PoisonPill;
import akka.actor.Props;
import akka.actor.setup.ActorSystemSetup;
import akka.cluster.Cluster;
import akka.remote.artery.tcp.SSLEngineProviderSetup;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One actor system, from its start until its port and threads are gone. It can join one Akka cluster, once. */
record AkkaEngine(ActorSystem system, ClassLoader loader) {
    private static final Logger LOG = LoggerFactory.getLogger(AkkaEngine.class);

    /** The same in every cluster: Artery lets no systems of different names talk, so they could not report a wrong cluster name. */
    private static final String SYSTEM_NAME = "belfry";

    private static final long ORDERLY_SECONDS = 3;
    private static final long FORCED_SECONDS = 5;

    static AkkaEngine start(InetSocketAddress socket, Optional<Tls> tls, Config overrides, Props actor)
            throws IOException {
        // Akka would find a taken port too, but only after a costly start, and it logs a stack trace.
        try (var probe = new ServerSocket()) {
            probe.bind(socket);
        } catch (IOException e) {
            throw cannotListen(socket, e);
        }
        // Akka makes this the context loader of each thread that it starts, which is how we know them later.
        var loader = new ClassLoader("belfry-akka", AkkaEngine.class.getClassLoader()) {};
        ActorSystem system = null;
        try {
            Config config = overrides.withFallback(settings(socket, tls.isPresent(), loader));
            ActorSystemSetup setup =
                    ActorSystemSetup.create(BootstrapSetup.create(config).withClassloader(loader));
            if (tls.isPresent()) {
                setup = setup.and(SSLEngineProviderSetup.create(unused -> tls.get()));
            }
            system = ActorSystem.create(SYSTEM_NAME, setup);
            Cluster.get(system);
            system.actorOf(actor, AkkaPubSubActor.NAME);
            return new AkkaEngine(system, loader);
        } catch (Exception | Error e) { // Scala throws checked exceptions without declaring them.
            if (system != null) {
                new AkkaEngine(system, loader).stop();
            } else {
                awaitThreads(loader, ORDERLY_SECONDS + FORCED_SECONDS);
            }
            throw cannotListen(socket, e);
        }
    }

    /** Akka compares addresses as text, so they hold the IP address, however a member list spells the host. */
    static Address address(InetSocketAddress socket) {
        String ip = socket.getAddress().getHostAddress();
        String host = socket.getAddress() instanceof Inet6Address ? "[" + ip + "]" : ip;
        return new Address("akka", SYSTEM_NAME, host, socket.getPort());
    }

    static String hostAndPort(Address address) {
        return address.getHost().orElse("") + ":" + address.getPort().orElse(0);
    }

    /** Stops the system, by force if need be: Artery waits for its streams without a deadline, so a stalled one would hold the port. */
    void stop() {
        system.terminate();
        if (awaitThreads(loader, ORDERLY_SECONDS).isEmpty()) {
            return;
        }
        LOG.debug("Artery has not shut down, and the actor system stops without waiting for it");
        system.actorSelection("/system/remoting-terminator").tell(PoisonPill.getInstance(), ActorRef.noSender());
        List<Thread> left = awaitThreads(loader, FORCED_SECONDS);
        if (!left.isEmpty()) {
            LOG.warn(
                    "Akka's threads {} still run {} s after it was told to stop",
                    left,
                    ORDERLY_SECONDS + FORCED_SECONDS);
        }
    }

    private static Config settings(InetSocketAddress socket, boolean tls, ClassLoader loader) {
        Map<String, Object> own = Map.of(
                "akka.remote.artery.canonical.hostname",
                        address(socket).getHost().orElseThrow(),
                "akka.remote.artery.transport", tls ? "tls-tcp" : "tcp",
                "akka.remote.artery.canonical.port", socket.getPort(),
                "akka.remote.artery.bind.hostname", socket.getAddress().getHostAddress(),
                "akka.remote.artery.bind.port", socket.getPort(),
                // Akka warns again and again about an absent peer, which the broker reports once.
                "akka.loglevel", LOG.isDebugEnabled() ? "INFO" : "ERROR");
        return ConfigFactory.parseMap(own)
                .withFallback(ConfigFactory.parseResources(loader, "io/belfry/provider/akka/engine.conf"))
                .withFallback(ConfigFactory.defaultReference(loader));
    }

    private static IOException cannotListen(InetSocketAddress socket, Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return new IOException(
                "Akka cannot listen on %s: %s. Free that port, or give this member another address."
                        .formatted(hostAndPort(address(socket)), cause.getMessage()),
                failure);
    }

    /**
     * Waits for Akka's threads to end, and returns those that still run. Akka reports its termination before they end, and the selector's
     * thread holds the port.
     */
    private static List<Thread> awaitThreads(ClassLoader loader, long seconds) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        boolean interrupted = false;
        while (true) {
            List<Thread> running = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getContextClassLoader() == loader)
                    .toList();
            long left = deadline - System.nanoTime();
            if (running.isEmpty() || left <= 0) {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
                return running;
            }
            try {
                TimeUnit.NANOSECONDS.timedJoin(running.get(0), left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
    }
}
