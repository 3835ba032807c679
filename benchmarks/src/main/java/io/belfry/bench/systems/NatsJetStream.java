package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Waiting;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A JetStream stream of three replicas on files, which it does not sync before it acknowledges. The client is connected to its leader. */
public final class NatsJetStream implements ClusterSystem {
    private static final String NAME = "bench";

    /** One ack covers so many, which is faster than one each. */
    private static final int ACK_EVERY = 100;

    /** Entries go by this limit, and not one by one as they are acknowledged. */
    private static final long KEPT_BYTES = 1L << 30;

    private int leader;

    @Override
    public void connect(List<Integer> ports, Path folder) throws InterruptedException {
        List<Integer> servers = ports.subList(0, MEMBERS);
        servers.forEach(port -> NatsServers.start(
                port,
                servers,
                "--jetstream",
                "--store_dir",
                folder.resolve(NatsServers.name(port)).toString()));
        StreamInfo stream = create(NatsServers.connect(servers.get(0)));
        leader = servers.stream()
                .filter(port ->
                        NatsServers.name(port).equals(stream.getClusterInfo().getLeader()))
                .findAny()
                .orElseThrow();
    }

    @Override
    public BenchPublisher open(Work work, CountingListener listener)
            throws IOException, InterruptedException, JetStreamApiException {
        Connection in = NatsServers.connect(leader);
        var consumer = ConsumerConfiguration.builder()
                .durable(NAME)
                .ackPolicy(AckPolicy.All)
                .maxAckPending(work.inFlight)
                .ackWait(Duration.ofMinutes(10))
                .build();
        in.jetStream()
                .subscribe(
                        NAME,
                        in.createDispatcher(),
                        message -> {
                            NetworkEvent event = EventCodec.decode(message.getData());
                            if (event.sequence() % ACK_EVERY == 0) {
                                message.ack();
                            }
                            listener.hear(event);
                        },
                        false,
                        PushSubscribeOptions.builder().configuration(consumer).build());
        JetStream out = NatsServers.connect(leader).jetStream();
        return Confirming.of(work.inFlight, event -> out.publishAsync(NAME, EventCodec.encode(event)));
    }

    private static StreamInfo create(Connection nats) {
        var stream = StreamConfiguration.builder()
                .name(NAME)
                .subjects(NAME)
                .storageType(StorageType.File)
                .replicas(MEMBERS)
                .maxBytes(KEPT_BYTES)
                .build();
        while (true) {
            try {
                return nats.jetStreamManagement().addStream(stream);
            } catch (IOException | JetStreamApiException noLeaderYet) {
                Waiting.pass(Duration.ofMillis(200));
            }
        }
    }
}
