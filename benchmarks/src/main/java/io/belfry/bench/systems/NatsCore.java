package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Waiting;
import io.nats.client.Connection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Core NATS across two servers, one beside each JVM. Grants of credit or echoes come back by a second subject. */
public final class NatsCore implements RemoteSystem {
    private static final String EVENTS = "events";
    private static final String BACK = "back";

    @Override
    public BenchPublisher startPublisher(BenchPorts ports) throws InterruptedException {
        CreditWindow window = new CreditWindow();
        Connection nats = join(ports.publisher(), ports);
        listen(nats, BACK, EVENTS, heard -> window.grant(ByteBuffer.wrap(heard).getLong()));
        return window.before(event -> nats.publish(EVENTS, EventCodec.encode(event)));
    }

    @Override
    public void startSubscriber(BenchPorts ports, CountingListener listener) throws InterruptedException {
        Connection nats = join(ports.subscriber(), ports);
        Consumer<NetworkEvent> hear = CreditWindow.granting(
                listener,
                heard -> nats.publish(
                        BACK, ByteBuffer.allocate(Long.BYTES).putLong(heard).array()));
        listen(nats, EVENTS, BACK, bytes -> hear.accept(EventCodec.decode(bytes)));
    }

    @Override
    public BenchPublisher startCaller(BenchPorts ports, CountingListener answers) throws InterruptedException {
        Connection nats = join(ports.publisher(), ports);
        listen(nats, BACK, EVENTS, bytes -> answers.hear(EventCodec.decode(bytes)));
        return event -> nats.publish(EVENTS, EventCodec.encode(event));
    }

    @Override
    public void startEcho(BenchPorts ports) throws InterruptedException {
        Connection nats = join(ports.subscriber(), ports);
        listen(nats, EVENTS, BACK, bytes -> nats.publish(BACK, EventCodec.encode(EventCodec.decode(bytes))));
    }

    private static Connection join(int port, BenchPorts ports) throws InterruptedException {
        NatsServers.start(port, List.of(ports.publisher(), ports.subscriber()));
        return NatsServers.connect(port);
    }

    /** Returns once the other end listens too. Subscriptions spread in order, so its answer on a later one says so. */
    private static void listen(Connection nats, String own, String other, Consumer<byte[]> action)
            throws InterruptedException {
        nats.createDispatcher(message -> action.accept(message.getData())).subscribe(own);
        nats.createDispatcher(question -> nats.publish(question.getReplyTo(), new byte[0]))
                .subscribe("ready." + own);
        while (nats.request("ready." + other, new byte[0], Duration.ofMillis(200)) == null) {
            Waiting.pass(Duration.ofMillis(50));
        }
    }
}
