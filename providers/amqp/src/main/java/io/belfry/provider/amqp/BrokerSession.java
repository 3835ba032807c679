package io.belfry.provider.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Address;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.belfry.provider.amqp.SendQueue.Letter;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.ProxyListener;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One session with the AMQP broker, from login until something breaks; it is never repaired. It has a connection for each direction, since
 * a broker that is short of memory stops reading from those that publish.
 */
final class BrokerSession {
    private static final String FRAME = "frame";
    private static final String HELLO = "hello";
    private static final String GOODBYE = "goodbye";
    /** The routing key that reaches every member, and that is no member's name. */
    private static final String EVERYONE = "*";

    private static final byte[] EMPTY = {};
    private static final int PREFETCH = 512;
    private static final int ACK_EVERY = 32;
    private static final int CLOSE_MILLIS = 2_000;

    private final ClusterPlan plan;
    private final String self;
    private final String exchange;
    private final Presence presence;
    private final ProxyListener listener;
    private final AmqpConnections connections;
    private final SendQueue outbox = new SendQueue();

    private volatile @Nullable Thread writer;
    private volatile @Nullable Exception failure;
    private volatile boolean blocked;

    BrokerSession(ClusterPlan plan, Presence presence, ProxyListener listener) {
        this.plan = plan;
        this.self = plan.self().name();
        this.exchange = "belfry." + plan.clusterName();
        this.presence = presence;
        this.listener = listener;
        this.connections = new AmqpConnections(self);
    }

    /** Logs in and claims this member's queue, running {@code beforeClaim} in between. */
    void open(BrokerEndpoint broker, Runnable beforeClaim) throws IOException, TimeoutException {
        List<Address> addresses = broker.addresses(plan);
        Channel in = connections.open(broker, addresses, "in").createChannel();
        beforeClaim.run();
        // A cluster's name has no dot, so two clusters never share a queue.
        String queue = exchange + "." + self;
        in.exchangeDeclare(exchange, BuiltinExchangeType.DIRECT);
        // Exclusive: a second node of this name is refused, and the queue goes when its connection does.
        in.queueDeclare(queue, false, true, false, limits(in.getConnection()));
        in.queueBind(queue, exchange, self);
        in.queueBind(queue, exchange, EVERYONE);
        in.basicQos(PREFETCH);
        in.addShutdownListener(this::fail);
        in.basicConsume(
                queue,
                (tag, delivery) -> receive(in, delivery),
                tag -> fail(new IOException("This member's queue was deleted.")));

        Channel out = connections.open(broker, addresses, "out").createChannel();
        out.addShutdownListener(this::fail);
        out.addReturnListener(this::returned);
        out.getConnection().addBlockedListener(reason -> blocked = true, () -> blocked = false);
        Thread thread = connections.newThread(() -> write(out, in));
        writer = thread;
        thread.start();
    }

    /** AMQP has no standard way to bound a queue. Both of these drop the oldest message. */
    private static Map<String, Object> limits(Connection connection) {
        return connection.getServerProperties().keySet().stream().anyMatch(key -> key.startsWith("qpid."))
                ? Map.of(
                        "overflowPolicy", "RING",
                        "maximumQueueDepthMessages", SendQueue.MAX_LETTERS,
                        "maximumQueueDepthBytes", SendQueue.MAX_BYTES)
                : Map.of("x-max-length", SendQueue.MAX_LETTERS, "x-max-length-bytes", SendQueue.MAX_BYTES);
    }

    void send(String member, byte[] frame) {
        outbox.offer(new Letter(member, FRAME, frame));
    }

    void announce() {
        outbox.offer(new Letter(EVERYONE, HELLO, EMPTY));
    }

    boolean isBlocked() {
        return blocked;
    }

    /** Throws what broke this session, if anything did. */
    void check() throws IOException {
        if (failure != null) {
            throw new IOException("The line broke.", failure);
        }
    }

    private synchronized void fail(Exception cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    private void write(Channel out, Channel in) {
        try {
            for (Letter letter = outbox.take(); letter != null; letter = outbox.take()) {
                AMQP.BasicProperties head = new AMQP.BasicProperties.Builder()
                        .appId(self)
                        .type(letter.type())
                        .correlationId(Long.toString(System.nanoTime()))
                        .build();
                // Mandatory, so that it is returned if the queue is gone, which reveals a dead member sooner than a
                // timeout.
                out.basicPublish(exchange, letter.to(), true, head, letter.body());
            }
            // The broker confirms these, so the goodbye is out and the name is free when the session has closed.
            out.close();
            in.getConnection().close(CLOSE_MILLIS);
            out.getConnection().close(CLOSE_MILLIS);
        } catch (IOException | TimeoutException | ShutdownSignalException | InterruptedException e) {
            fail(e);
        }
    }

    private void returned(Return letter) {
        long sentNanos = Long.parseLong(letter.getProperties().getCorrelationId());
        presence.gone(letter.getRoutingKey(), sentNanos);
    }

    /** The client calls this for one message at a time, in the queue's order. */
    private void receive(Channel in, Delivery delivery) throws IOException {
        // Nothing from a broken session may arrive after what its successor has delivered.
        if (failure != null) {
            return;
        }
        String member = delivery.getProperties().getAppId();
        String type = delivery.getProperties().getType();
        if (member != null && !member.equals(self)) {
            if (GOODBYE.equals(type)) {
                presence.gone(member, System.nanoTime());
            } else if (presence.heard(member)) {
                // A newcomer need not wait for the next announcement.
                outbox.offer(new Letter(member, HELLO, EMPTY));
            }
            if (FRAME.equals(type) && presence.isReachable(member)) {
                listener.onFrame(member, delivery.getBody());
            }
        }
        // Acknowledgements only pace the broker, so that a backlog stays in the queue, which is bounded.
        long tag = delivery.getEnvelope().getDeliveryTag();
        if (tag % ACK_EVERY == 0) {
            try {
                in.basicAck(tag, true);
            } catch (IOException | ShutdownSignalException e) {
                fail(e);
            }
        }
    }

    /** Sends what is waiting and a goodbye, if the broker takes them soon, and releases everything. Safe for any thread. */
    void close() {
        outbox.close(new Letter(EVERYONE, GOODBYE, EMPTY));
        try {
            Thread thread = writer;
            if (thread != null && failure == null) {
                thread.join(CLOSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        fail(new IOException("The line is closed."));
        connections.cut();
        connections.awaitThreads();
    }
}
