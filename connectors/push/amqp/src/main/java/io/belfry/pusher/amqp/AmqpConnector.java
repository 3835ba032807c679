package io.belfry.pusher.amqp;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.DefaultExceptionHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandler;
import io.belfry.spi.push.Endpoint;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Opens connections on the sockets that Belfry dials, so that the client resolves and dials nothing itself. */
final class AmqpConnector {
    static final int MAX_FRAME_BYTES = 128 * 1024;

    /** The largest thing that a broker sends is a record that it returns. */
    private static final int MAX_INBOUND_BYTES = 2 * 1024 * 1024;

    private AmqpConnector() {}

    static Connection open(Endpoint endpoint, String virtualHost) throws IOException {
        Socket socket = endpoint.dial(
                endpoint.host(), endpoint.port(), endpoint.scheme().equals("amqps"));
        ConnectionFactory factory = new ConnectionFactory() {
            @Override
            protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
                return (address, name) -> new SocketFrameHandler(socket, null, MAX_INBOUND_BYTES);
            }
        };
        endpoint.user().ifPresent(user -> {
            factory.setUsername(user);
            factory.setPassword(endpoint.password().orElse(""));
        });
        factory.setVirtualHost(virtualHost);
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedFrameMax(MAX_FRAME_BYTES);
        factory.setMaxInboundMessageBodySize(MAX_INBOUND_BYTES);
        factory.setThreadFactory(task -> {
            Thread thread = new Thread(task, "belfry-push-amqp");
            thread.setDaemon(true);
            return thread;
        });
        factory.setExceptionHandler(new DefaultExceptionHandler() {
            @Override
            protected void log(String message, Throwable failure) {
                // The failure also ends the send, and is reported from there without the password.
            }
        });
        try {
            return factory.newConnection(
                    null, () -> List.of(new Address(endpoint.host(), endpoint.port())), "Belfry push");
        } catch (TimeoutException e) {
            throw new IOException("No answer in AMQP came in time.", e);
        }
    }
}
