package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.EventCodec;
import io.belfry.bench.harness.QueueSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;

/** A RabbitMQ quorum queue with a replica on each of the nodes that run beside it, with publisher confirms and consumer acks, on a connection each. */
public final class RabbitQuorum implements QueueSystem, ClusterSystem {
    private static final String NAME = "belfry.bench";

    /** One ack covers so many, which is faster than one each. */
    private static final int ACK_EVERY = 100;

    private static final AMQP.BasicProperties PERSISTENT =
            new AMQP.BasicProperties.Builder().deliveryMode(2).build();

    private final Semaphore room = new Semaphore(IN_FLIGHT);
    private final SortedSet<Long> unconfirmed = new TreeSet<>();

    private int replicas = 1;

    @Override
    public void connect(List<Integer> ports, Path folder) {
        replicas = MEMBERS;
    }

    @Override
    public BenchPublisher start(Path folder, CountingListener consumer) throws Exception {
        return open(Work.TOPIC, consumer);
    }

    @Override
    public BenchPublisher open(Work work, CountingListener consumer) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(BenchPorts.HOST);
        factory.setPort(Integer.parseInt(requireNonNull(System.getenv("BELFRY_RABBITMQ_PORT"))));
        factory.setVirtualHost("belfry");
        factory.setUsername("belfry");
        factory.setPassword(requireNonNull(System.getenv("BELFRY_RABBITMQ_PASSWORD")));
        factory.setAutomaticRecoveryEnabled(false);

        Channel out = factory.newConnection().createChannel();
        out.exchangeDeclare(NAME, BuiltinExchangeType.FANOUT, true);
        out.queueDeclare(
                NAME, true, false, false, Map.of("x-queue-type", "quorum", "x-quorum-initial-group-size", replicas));
        out.queueBind(NAME, NAME, "");
        out.confirmSelect();
        // A refused message frees its place too. The consumer notices that it is missing.
        out.addConfirmListener(this::settle, this::settle);
        consume(factory.newConnection().createChannel(), consumer);

        return BenchPublisher.of(
                event -> {
                    room.acquire();
                    open(out.getNextPublishSeqNo());
                    out.basicPublish(NAME, "", PERSISTENT, EventCodec.encode(event));
                },
                out::waitForConfirmsOrDie);
    }

    private static void consume(Channel in, CountingListener consumer) throws IOException {
        in.basicQos(IN_FLIGHT);
        in.basicConsume(
                NAME,
                false,
                (tag, delivery) -> {
                    long number = delivery.getEnvelope().getDeliveryTag();
                    if (number % ACK_EVERY == 0) {
                        in.basicAck(number, true);
                    }
                    consumer.hear(EventCodec.decode(delivery.getBody()));
                },
                tag -> {});
    }

    private synchronized void open(long number) {
        unconfirmed.add(number);
    }

    private synchronized void settle(long number, boolean andEarlier) {
        int before = unconfirmed.size();
        unconfirmed.subSet(andEarlier ? 0 : number, number + 1).clear();
        room.release(before - unconfirmed.size());
    }
}
