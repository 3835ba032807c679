package io.belfry.bench.systems;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.nio.serialization.ByteArraySerializer;
import com.hazelcast.topic.ITopic;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Ports;
import io.belfry.bench.harness.Publisher;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Tally;

/** Hazelcast's {@code ITopic}, published to asynchronously. Grants of credit come back by a second topic. */
public final class HazelcastTopic implements RemoteSystem {
    private static final String GRANTS = "grants";

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The listener confirms delivery.
    public Publisher startPublisher(Ports ports) {
        HazelcastInstance member = join(ports.publisher(), ports);
        CreditWindow window = new CreditWindow();
        member.<Long>getTopic(GRANTS).addMessageListener(grant -> window.grant(grant.getMessageObject()));
        ITopic<PortStats> events = events(member, ports);
        return event -> {
            window.awaitRoomFor(event);
            events.publishAsync(event);
        };
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Grants are cumulative.
    public void startSubscriber(Ports ports, Tally listener) {
        HazelcastInstance member = join(ports.subscriber(), ports);
        ITopic<Long> grants = member.getTopic(GRANTS);
        events(member, ports).addMessageListener(message -> {
            PortStats event = message.getMessageObject();
            listener.hear(event);
            if (CreditWindow.earnsGrant(event)) {
                grants.publishAsync(event.sequence());
            }
        });
    }

    /** An event goes by way of the member that owns the topic's name. If that is the publisher, no reply crosses. */
    private static ITopic<PortStats> events(HazelcastInstance member, Ports ports) {
        for (int number = 0; ; number++) {
            String name = "events-" + number;
            Member owner = member.getPartitionService().getPartition(name).getOwner();
            if (owner != null && owner.getAddress().getPort() == ports.publisher()) {
                return member.getTopic(name);
            }
        }
    }

    private static HazelcastInstance join(int port, Ports ports) {
        Config config = new Config()
                .setClusterName("bench-" + ports.publisher())
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.shutdownhook.enabled", "false")
                .setProperty("hazelcast.logging.type", "slf4j")
                .setProperty("hazelcast.wait.seconds.before.join", "0")
                .setProperty("hazelcast.initial.min.cluster.size", "2");
        config.getMetricsConfig().setEnabled(false);
        config.getTopicConfig("default").setStatisticsEnabled(false);
        config.getSerializationConfig()
                .addSerializerConfig(
                        new SerializerConfig().setTypeClass(PortStats.class).setImplementation(new Serializer()));
        config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(Ports.HOST);
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(true).setRequiredMember(Ports.HOST + ":" + ports.publisher());
        return Hazelcast.newHazelcastInstance(config);
    }

    private static final class Serializer implements ByteArraySerializer<PortStats> {
        @Override
        public int getTypeId() {
            return 1;
        }

        @Override
        public byte[] write(PortStats event) {
            return PortStatsCodec.encode(event);
        }

        @Override
        public PortStats read(byte[] bytes) {
            return PortStatsCodec.decode(bytes);
        }
    }
}
