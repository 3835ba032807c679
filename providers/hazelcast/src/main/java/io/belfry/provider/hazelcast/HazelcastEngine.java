package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.Member;
import com.hazelcast.cluster.MembershipEvent;
import com.hazelcast.cluster.MembershipListener;
import com.hazelcast.config.Config;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.HazelcastInstanceFactory;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.cluster.impl.ClusterServiceImpl;
import com.hazelcast.internal.nio.Packet;
import com.hazelcast.internal.server.ServerConnection;
import com.hazelcast.internal.server.ServerConnectionManager;
import com.hazelcast.logging.LogEvent;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Hazelcast instance, from its start to its end. One thread starts, refreshes and stops it; any may send. */
record HazelcastEngine(String cluster, Profile self, Node node, HazelcastRoster roster, AtomicLong frameNumbers) {
    private static final Logger LOG = LoggerFactory.getLogger(HazelcastEngine.class);
    private static final long SILENCE_MILLIS = TimeUnit.SECONDS.toMillis(5);
    private static final long THREAD_END_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A packet's partition number picks the receiving thread. Packets without one go to a pool, and lose their order. */
    private static final int ORDERED_LANE = 0;

    static {
        // Else what Hazelcast logs outside an instance goes to java.util.logging.
        com.hazelcast.logging.Logger.newLoggerFactory("none");
        SteadyClock.install();
    }

    /**
     * Starts an instance that joins the master, which takes a few seconds at most, or else is a cluster by itself.
     *
     * @throws IOException if it cannot listen or is not let in
     */
    static HazelcastEngine start(
            String cluster,
            Profile self,
            Optional<Address> master,
            HazelcastRoster roster,
            Consumer<GreetingOperation> greeted)
            throws IOException {
        String instance = "belfry-" + UUID.randomUUID().toString().substring(0, 8);
        Config config = EngineConfig.of(cluster, self, master).setInstanceName(instance);
        config.getSerializationConfig().addDataSerializableFactory(OneWayOperation.FACTORY_ID, id -> switch (id) {
            case FrameOperation.CLASS_ID -> new FrameOperation(roster);
            case GreetingOperation.CLASS_ID -> new GreetingOperation(greeted);
            default -> null;
        });

        // Hazelcast looks for extensions through the context class loader, and its threads inherit it.
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(HazelcastEngine.class.getClassLoader());
        try {
            Node node = ((HazelcastInstanceProxy) HazelcastInstanceFactory.newHazelcastInstance(
                            config, instance, new WithoutJetSerializers()))
                    .getOriginal()
                    .node;
            node.getLoggingService().addLogListener(Level.INFO, HazelcastEngine::log);
            return new HazelcastEngine(cluster, self, node, roster, new AtomicLong());
        } catch (RuntimeException e) {
            awaitThreadsOf(instance);
            throw new IOException(explain(self, e), e);
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    void onMembershipChange(Runnable action) {
        node.getClusterService().addMembershipListener(new MembershipListener() {
            @Override
            public void memberAdded(MembershipEvent event) {
                action.run();
            }

            @Override
            public void memberRemoved(MembershipEvent event) {
                action.run();
            }
        });
    }

    /** Returns nothing once Hazelcast has stopped itself, as it does when memory runs out. */
    Optional<Island> island() {
        List<Profile> members = node.getClusterService().getMembers().stream()
                .flatMap(member -> Profile.of(member).stream())
                .toList();
        return node.isRunning() && members.contains(self)
                ? Optional.of(new Island(cluster, self, members))
                : Optional.empty();
    }

    void refreshRoster() {
        ClusterServiceImpl service = node.getClusterService();
        long longAgo = service.getClusterTime() - SILENCE_MILLIS;
        // A member of an earlier release sends no keepalives.
        for (Member member : service.getMembers()) {
            if (service.getClusterHeartbeatManager().getLastHeartbeatTime(member) > longAgo) {
                roster.vouchFor(member.getUuid());
            }
        }
        roster.update(service.getMembers());
    }

    /**
     * Only Hazelcast's master drops a member. Two others that have lost each other stop their heartbeats, and would not
     * notice that the link is back.
     */
    void sendKeepalives() {
        node.getClusterService().getMembers().stream()
                .filter(member -> !member.localMember())
                .forEach(member -> send(FrameOperation.keepalive(roster), member.getAddress()));
    }

    void send(String member, byte[] frame) {
        Address address = roster.addressOf(member);
        if (address != null) {
            send(new FrameOperation(roster, frameNumbers.incrementAndGet(), frame), address);
        }
    }

    /** Drops the message if there is no connection, and starts to make one. */
    void send(OneWayOperation message, Address address) {
        try {
            ServerConnection connection = connections().getOrConnect(address, true);
            if (connection != null) {
                send(message, connection);
            }
        } catch (RejectedExecutionException e) {
            LOG.debug("Hazelcast is stopping, and does not connect to {}", address, e);
        }
    }

    void send(OneWayOperation message, ServerConnection connection) {
        message.setCallerUuid(node.getThisUuid());
        byte[] bytes = node.getSerializationService().toBytes(message);
        connection.write(new Packet(bytes, ORDERED_LANE).setPacketType(Packet.Type.OPERATION));
    }

    /**
     * Closes silent connections to non-members, which Hazelcast does not watch. After a partition, one would fill with greetings, and TCP's
     * retransmission backoff would delay the next contact by minutes.
     */
    void hangUpOnSilentStrangers(Island home) {
        long longAgo = System.currentTimeMillis() - SILENCE_MILLIS;
        for (ServerConnection connection : connections().getConnections()) {
            if (!home.holds(connection.getRemoteAddress())
                    && Math.max(connection.getStartTime(), connection.lastReadTimeMillis()) < longAgo) {
                connection.close("It is silent, and not a member's", null);
            }
        }
    }

    /** There is no data to hand over, so it just stops. The others notice the closed connections. */
    void stop() {
        node.hazelcastInstance.getLifecycleService().terminate();
        awaitThreadsOf(node.hazelcastInstance.getName());
    }

    private ServerConnectionManager connections() {
        return node.getServer().getConnectionManager(EndpointQualifier.MEMBER);
    }

    private static String explain(Profile self, RuntimeException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause instanceof IOException
                ? "Hazelcast cannot listen on %s: %s. Free that port, or list this member at another address."
                        .formatted(HazelcastAddressBook.text(self.address()), cause.getMessage())
                : "Hazelcast did not start: " + cause;
    }

    /** Hazelcast tells its threads to end, but does not wait for all of them. */
    private static void awaitThreadsOf(String instance) {
        long end = System.nanoTime() + THREAD_END_NANOS;
        try {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().contains(instance)) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Hazelcast warns of every closed connection, where the broker says once that a member is unreachable. */
    private static void log(LogEvent event) {
        LogRecord entry = event.getLogRecord();
        if (entry.getLevel().equals(Level.SEVERE)) {
            LOG.warn("Hazelcast: {}", entry.getMessage(), entry.getThrown());
        } else {
            LOG.debug("Hazelcast: {}", entry.getMessage(), entry.getThrown());
        }
    }
}
