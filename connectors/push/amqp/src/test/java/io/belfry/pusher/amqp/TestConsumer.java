package io.belfry.pusher.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import io.belfry.provider.amqp.TestBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;

/** A consumer on the tests' broker, which keeps what reaches one exchange. Its names are ones that RabbitMQ permits. */
public final class TestConsumer implements AutoCloseable {
    private final String exchange;
    private final List<Delivery> deliveries = new ArrayList<>();
    private Connection connection;
    private Channel channel;

    public TestConsumer() {
        this("belfry.push." + UUID.randomUUID());
    }

    public TestConsumer(String exchange) {
        this.exchange = exchange;
    }

    /** The broker's address with its login. */
    public static String url(String scheme, String host, int port) {
        return scheme + "://" + TestBroker.USER + ":" + TestBroker.shared().password() + "@" + host + ":" + port + "/"
                + TestBroker.USER;
    }

    public static String url() {
        return url("amqp", "127.0.0.1", TestBroker.shared().port());
    }

    public String exchange() {
        return exchange;
    }

    /** Connects and declares the exchange, also after the broker has restarted. */
    public TestConsumer declare() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(TestBroker.shared().port());
        factory.setVirtualHost(TestBroker.USER);
        factory.setUsername(TestBroker.USER);
        factory.setPassword(TestBroker.shared().password());
        factory.setAutomaticRecoveryEnabled(false);
        connection = factory.newConnection();
        channel = connection.createChannel();
        channel.exchangeDeclare(exchange, "topic");
        return this;
    }

    public TestConsumer listen() throws IOException {
        channel.basicConsume(bindQueue(Map.of()), true, (tag, delivery) -> add(delivery), tag -> {});
        return this;
    }

    String bindQueue(Map<String, Object> arguments) throws IOException {
        String queue = "belfry.push." + UUID.randomUUID();
        channel.queueDeclare(queue, false, true, true, arguments);
        channel.queueBind(queue, exchange, "#");
        return queue;
    }

    private synchronized void add(Delivery delivery) {
        deliveries.add(delivery);
    }

    public synchronized List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    public List<String> bodies() {
        return deliveries().stream()
                .map(delivery -> new String(delivery.getBody(), UTF_8))
                .toList();
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.abort(1_000);
        }
    }
}
