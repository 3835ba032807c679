package io.belfry.bench.systems;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.nio.serialization.ByteArraySerializer;
import com.hazelcast.topic.ITopic;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RemoteSystem;
import java.util.function.Consumer;

/** Hazelcast's {@code ITopic}, published to asynchronously. Grants of credit or echoes come back by a second topic. */
public class HazelcastTopic implements RemoteSystem {
    @Override
    public BenchPublisher startPublisher(BenchPorts ports) {
        HazelcastInstance member = join(ports.publisher(), ports, new Config());
        CreditWindow window = new CreditWindow();
        listen(from(ports.subscriber(), member), heard -> window.grant((Long) heard));
        return window.before(packing(events(member, ports)));
    }

    @Override
    public void startSubscriber(BenchPorts ports, CountingListener listener) {
        HazelcastInstance member = join(ports.subscriber(), ports, new Config());
        listen(
                events(member, ports),
                unpacking(CreditWindow.granting(listener, sender(from(ports.subscriber(), member))::accept)));
    }

    @Override
    public BenchPublisher startCaller(BenchPorts ports, CountingListener answers) {
        HazelcastInstance member = join(ports.publisher(), ports, writingThrough());
        listen(from(ports.subscriber(), member), unpacking(answers::hear));
        return packing(events(member, ports));
    }

    @Override
    public void startEcho(BenchPorts ports) {
        HazelcastInstance member = join(ports.subscriber(), ports, writingThrough());
        listen(events(member, ports), sender(from(ports.subscriber(), member)));
    }

    ITopic<Object> events(HazelcastInstance member, BenchPorts ports) {
        return from(ports.publisher(), member);
    }

    BenchPublisher packing(ITopic<Object> topic) {
        return sender(topic)::accept;
    }

    Consumer<Object> unpacking(Consumer<NetworkEvent> listener) {
        return message -> listener.accept((NetworkEvent) message);
    }

    void configure(Config config) {}

    @SuppressWarnings("FutureReturnValueIgnored") // The listener confirms delivery, and grants are cumulative.
    static Consumer<Object> sender(ITopic<Object> topic) {
        return topic::publishAsync;
    }

    /** An event goes by way of the member that owns the topic's name. If that is its publisher, no reply crosses. */
    static String nameOwnedBy(int port, HazelcastInstance member, String prefix) {
        for (int number = 0; ; number++) {
            String name = "events-" + number;
            Member owner =
                    member.getPartitionService().getPartition(prefix + name).getOwner();
            if (owner != null && owner.getAddress().getPort() == port) {
                return name;
            }
        }
    }

    private static ITopic<Object> from(int port, HazelcastInstance member) {
        return member.getTopic(nameOwnedBy(port, member, ""));
    }

    private static void listen(ITopic<Object> topic, Consumer<Object> action) {
        topic.addMessageListener(message -> action.accept(message.getMessageObject()));
    }

    /** As in Belfry's provider: a message seldom waits for the thread that writes. */
    private static Config writingThrough() {
        return new Config().setProperty("hazelcast.concurrent.window.ms", "1");
    }

    private HazelcastInstance join(int port, BenchPorts ports, Config config) {
        config.setClusterName("bench-" + ports.publisher())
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
                        new SerializerConfig().setTypeClass(NetworkEvent.class).setImplementation(new Serializer()));
        config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(BenchPorts.HOST);
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(true).setRequiredMember(BenchPorts.HOST + ":" + ports.publisher());
        configure(config);
        return Hazelcast.newHazelcastInstance(config);
    }

    private static final class Serializer implements ByteArraySerializer<NetworkEvent> {
        @Override
        public int getTypeId() {
            return 1;
        }

        @Override
        public byte[] write(NetworkEvent event) {
            return EventCodec.encode(event);
        }

        @Override
        public NetworkEvent read(byte[] bytes) {
            return EventCodec.decode(bytes);
        }
    }
}
