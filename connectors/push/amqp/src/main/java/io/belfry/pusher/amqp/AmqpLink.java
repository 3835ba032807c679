package io.belfry.pusher.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.EndpointBusyException;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.time.Duration;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One channel, which keeps the order of all the records that are in flight on it. */
final class AmqpLink implements Link {
    private static final int PERSISTENT = 2;
    private static final int CLOSE_MILLIS = 500;

    private final Endpoint endpoint;
    private final AmqpExchange exchange;

    /** The ids of the records in flight, except those that the broker has returned as unroutable. */
    private final Set<String> kept = ConcurrentHashMap.newKeySet();

    private @Nullable Connection connection;
    private @Nullable Channel channel;

    /** The broker's reason for blocking this connection, or null while it is not blocked. */
    private volatile @Nullable String blockedBy;

    AmqpLink(Endpoint endpoint, AmqpExchange exchange) {
        this.endpoint = endpoint;
        this.exchange = exchange;
    }

    @Override
    public int send(List<PushRecord> records) throws IOException, InterruptedException {
        boolean taken;
        try {
            taken = publish(channel(), records);
        } catch (IOException | ShutdownSignalException e) {
            throwIfBlocked();
            throw explain(e);
        } catch (InterruptedException e) {
            throwIfBlocked();
            throw e;
        }
        // A broker returns a record before it confirms it, or as Qpid does, rejects it.
        int routed = (int)
                records.stream().map(PushRecord::id).takeWhile(kept::contains).count();
        if (routed == 0) {
            throw new IOException(broker() + " has no queue bound to " + exchange.name() + " for the routing key "
                    + records.get(0).topic() + ".");
        }
        if (!taken) {
            throw new EndpointBusyException(
                    broker() + " refused a record, as it does when a queue is full.", Duration.ZERO);
        }
        return routed;
    }

    private void throwIfBlocked() throws EndpointBusyException {
        String reason = blockedBy;
        if (reason != null) {
            throw new EndpointBusyException(broker() + " blocks its publishers: " + reason + ".", Duration.ZERO);
        }
    }

    private boolean publish(Channel open, List<PushRecord> records) throws IOException, InterruptedException {
        kept.clear();
        for (PushRecord record : records) {
            kept.add(record.id());
            open.basicPublish(
                    exchange.name(),
                    record.topic(),
                    exchange.routed(),
                    properties(record),
                    record.message().body().getBytes(UTF_8));
        }
        if (exchange.confirmed()) {
            return open.waitForConfirms();
        }
        // Once this is answered the broker has read the records, so the next ones cannot overtake them on another link.
        open.exchangeDeclarePassive(exchange.name());
        return true;
    }

    private Channel channel() throws IOException {
        if (channel != null && channel.isOpen()) {
            return channel;
        }
        close();
        connection = AmqpConnector.open(endpoint, exchange.virtualHost());
        blockedBy = null;
        connection.addBlockedListener(reason -> blockedBy = reason, () -> blockedBy = null);
        Channel opened = connection.createChannel();
        opened.addReturnListener(
                returned -> kept.remove(String.valueOf(returned.getProperties().getMessageId())));
        if (exchange.confirmed()) {
            opened.confirmSelect();
        }
        channel = opened;
        return opened;
    }

    private static AMQP.BasicProperties properties(PushRecord record) {
        Map<String, Object> headers = new HashMap<>();
        record.message()
                .attributes()
                .forEach((name, value) -> headers.put(
                        name,
                        value.text().isPresent()
                                ? value.text().get()
                                : value.bytes().orElseThrow()));
        return new AMQP.BasicProperties.Builder()
                .messageId(record.id())
                .contentType(record.contentType())
                .timestamp(Date.from(record.pushed()))
                .deliveryMode(PERSISTENT)
                .headers(headers)
                .build();
    }

    private IOException explain(Exception failure) {
        if (failure instanceof AuthenticationFailureException) {
            return new IOException(
                    broker() + " refused the login of " + endpoint.user().orElse("guest") + ".");
        }
        Throwable cause = failure.getCause() instanceof ShutdownSignalException signal ? signal : failure;
        if (cause instanceof ShutdownSignalException signal) {
            if (signal.getReason() instanceof AMQP.Channel.Close close) {
                return new IOException(broker() + " refused: " + close.getReplyText());
            }
            if (signal.getReason() instanceof AMQP.Connection.Close close) {
                return new IOException(broker() + " closed the connection: " + close.getReplyText());
            }
            return new IOException(
                    "The connection to " + endpoint.host() + ":" + endpoint.port() + " broke", signal.getCause());
        }
        return new IOException(failure.getMessage(), failure.getCause());
    }

    private String broker() {
        return "The broker " + endpoint.host() + ":" + endpoint.port();
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.abort(CLOSE_MILLIS);
        }
    }
}
