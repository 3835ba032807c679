package io.belfry.provider.amqp;

import com.rabbitmq.client.Address;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.DefaultExceptionHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the connections of one {@link BrokerSession}, and keeps hold of their sockets and threads. The client's own close writes to the
 * socket, so it hangs on a broker that has stopped reading; {@link #cut} does not.
 */
final class AmqpConnections {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpConnections.class);
    private static final int TIMEOUT_MILLIS = 5_000;

    /** After two or three missed beats the broker drops a frozen member, with its queue and its claim to the name. */
    private static final int HEARTBEAT_SECONDS = 5;

    private final String name;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Socket> sockets = new ArrayList<>();
    private boolean cut;

    AmqpConnections(String name) {
        this.name = name;
    }

    Connection open(BrokerEndpoint broker, List<Address> addresses, String role) throws IOException, TimeoutException {
        ConnectionFactory factory = broker.newFactory();
        // The session reconnects by the same path as it first connects, which the client's recovery does not cover.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        factory.setConnectionTimeout(TIMEOUT_MILLIS);
        factory.setChannelRpcTimeout(TIMEOUT_MILLIS);
        factory.setMaxInboundMessageBodySize(2 * AmqpSession.MAX_FRAME_BYTES);
        factory.setThreadFactory(this::newThread);
        factory.setSocketConfigurator(this::keep);
        if (broker.tls()) {
            // This adds to the socket configurator, so it has to come after it.
            factory.enableHostnameVerification();
            tryHandshake(factory, broker);
        }
        factory.setExceptionHandler(new DefaultExceptionHandler() {
            @Override
            public void handleUnexpectedConnectionDriverException(Connection connection, Throwable failure) {
                LOG.debug("A connection to the AMQP broker broke.", failure);
            }
        });
        return factory.newConnection(addresses, name + " " + role);
    }

    /** Tests the TLS handshake first, since the client would log an error for its own failed one at every retry. */
    private static void tryHandshake(ConnectionFactory factory, BrokerEndpoint broker) throws IOException {
        try (SSLSocket socket = (SSLSocket) factory.getSocketFactory().createSocket()) {
            factory.getSocketConfigurator().configure(socket);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.connect(new InetSocketAddress(broker.host(), broker.port()), TIMEOUT_MILLIS);
            socket.startHandshake();
        }
    }

    Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "belfry-amqp-" + name + "-" + threads.size());
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }

    private synchronized void keep(Socket socket) throws IOException {
        if (cut) {
            socket.close();
            throw new IOException("The line is closed.");
        }
        sockets.add(socket);
        socket.setTcpNoDelay(true);
    }

    /** Closes every socket, which ends whatever waits on one. */
    synchronized void cut() {
        cut = true;
        for (Socket socket : sockets) {
            try (socket) {
                // Otherwise a TLS socket waits for its blocked writer.
                socket.setSoLinger(true, 0);
            } catch (IOException e) {
                LOG.trace("A socket was closed already.", e);
            }
        }
    }

    void awaitThreads() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
