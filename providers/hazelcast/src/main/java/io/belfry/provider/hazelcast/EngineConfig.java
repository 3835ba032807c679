package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.spi.MemberAddressProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hazelcast's settings. They are made in code, so no file, and no variable of the environment, changes them. */
final class EngineConfig {
    private static final Map<String, String> CLOSED = Map.of(
            "phone.home.enabled", "false",
            "discovery.enabled", "false",
            "shutdownhook.enabled", "false",
            "jmx", "false",
            "socket.bind.any", "false",
            "socket.server.bind.any", "false",
            "socket.client.bind.any", "false",
            // The engine listens to the log instead, and passes it on at levels that suit a library.
            "logging.type", "none",
            "logging.details.enabled", "false");

    private static final Map<String, String> TIMING = Map.of(
            "heartbeat.interval.seconds",
            "1",
            "max.no.heartbeat.seconds",
            "5",
            // A dead master's successor must wait long enough for members that notice the death only by missed
            // heartbeats.
            "mastership.claim.timeout.seconds",
            "12",
            "member.list.publish.interval.seconds",
            "5",
            "socket.connect.timeout.seconds",
            "2",
            "wait.seconds.before.join",
            "0",
            "connect.all.wait.seconds",
            "0",
            "max.join.seconds",
            "4",
            // After two concurrent writes, Hazelcast hands writes to its I/O thread for this long, instead of writing
            // directly.
            "concurrent.window.ms",
            "1",
            // Turns off Hazelcast's own merge. OutsideNodes says why.
            "merge.first.run.delay.seconds",
            String.valueOf(Integer.MAX_VALUE));

    private static final Map<String, String> SIZE = Map.of(
            "partition.count", "1",
            "operation.thread.count", "1",
            "operation.generic.thread.count", "2",
            "operation.response.thread.count", "0",
            "io.thread.count", "1",
            "event.thread.count", "1",
            "event.queue.capacity", "10000",
            "slow.operation.detector.enabled", "false",
            "health.monitoring.level", "OFF",
            "io.balancer.interval.seconds", "0");

    private EngineConfig() {}

    /** The settings of a node that joins the given master, or else is a cluster by itself. */
    static Config of(String cluster, Profile self, Optional<Address> master) throws IOException {
        Config config = new Config().setClusterName(cluster);
        config.setClassLoader(EngineConfig.class.getClassLoader());
        config.getMemberAttributeConfig().setAttributes(self.attributes());
        for (Map<String, String> group : List.of(CLOSED, TIMING, SIZE)) {
            group.forEach((key, value) -> config.setProperty("hazelcast." + key, value));
        }
        config.getJetConfig().setEnabled(false);
        config.getMetricsConfig().setEnabled(false);
        config.getManagementCenterConfig().setDataAccessEnabled(false);
        refuseClassesByName(config.getSerializationConfig());
        listenForMembersOnly(config.getAdvancedNetworkConfig(), self.address().getInetSocketAddress());

        JoinConfig join = config.getAdvancedNetworkConfig().getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(true);
        master.map(HazelcastAddressBook::text).ifPresent(join.getTcpIpConfig()::setRequiredMember);
        return config;
    }

    private static void refuseClassesByName(SerializationConfig serialization) {
        JavaSerializationFilterConfig nothing = new JavaSerializationFilterConfig();
        nothing.getBlacklist().addPrefixes("");
        serialization.setJavaSerializationFilterConfig(nothing);
        serialization.addSerializerConfig(
                new SerializerConfig().setTypeClass(Throwable.class).setImplementation(new FailureSerializer()));

        serialization.getCompactSerializationConfig().setZeroConfigFilter(nothing);
    }

    /** In the advanced configuration, clients, REST and memcache are served only if they are given an endpoint. */
    private static void listenForMembersOnly(AdvancedNetworkConfig network, InetSocketAddress socket) {
        network.setEnabled(true)
                .setMemberEndpointConfig(new ServerSocketEndpointConfig()
                        .setPort(socket.getPort())
                        .setPortAutoIncrement(false)
                        .setReuseAddress(true)
                        .setSocketTcpNoDelay(true)
                        .setSocketConnectTimeoutSeconds(2));
        network.getMemberAddressProviderConfig().setEnabled(true).setImplementation(new FixedAddress(socket));
    }

    /** Keeps Hazelcast from choosing among the machine's interfaces. */
    private record FixedAddress(InetSocketAddress socket) implements MemberAddressProvider {
        @Override
        public InetSocketAddress getBindAddress() {
            return socket;
        }

        @Override
        public InetSocketAddress getBindAddress(EndpointQualifier qualifier) {
            return socket;
        }

        @Override
        public InetSocketAddress getPublicAddress() {
            return socket;
        }

        @Override
        public InetSocketAddress getPublicAddress(EndpointQualifier qualifier) {
            return socket;
        }
    }
}
