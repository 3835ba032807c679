package io.belfry.provider.amqp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** Stands between a member and the broker. Frozen or closed, it looks to each as if the other were frozen or dead. */
final class TcpRelay implements AutoCloseable {
    final AtomicInteger connections = new AtomicInteger();

    private final ServerSocket server;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private boolean frozen;

    TcpRelay(ServerSocketFactory factory, int brokerPort) throws IOException {
        server = factory.createServerSocket(0, 16, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        threads.execute(() -> accept(brokerPort));
    }

    int port() {
        return server.getLocalPort();
    }

    String uri() {
        return "amqp://127.0.0.1:" + port() + "/" + TestBroker.USER;
    }

    synchronized void freeze() {
        frozen = true;
    }

    synchronized void thaw() {
        frozen = false;
        notifyAll();
    }

    private synchronized void awaitThaw() throws InterruptedException {
        while (frozen) {
            wait();
        }
    }

    private void accept(int brokerPort) {
        try (server) {
            while (true) {
                Socket member = server.accept();
                Socket broker = new Socket(server.getInetAddress(), brokerPort);
                sockets.addAll(List.of(member, broker));
                connections.incrementAndGet();
                threads.execute(() -> copy(member, broker));
                threads.execute(() -> copy(broker, member));
            }
        } catch (IOException e) {
            // The relay was closed.
        }
    }

    private void copy(Socket from, Socket to) {
        byte[] buffer = new byte[16_384];
        try (from;
                to) {
            for (int n = from.getInputStream().read(buffer);
                    n >= 0;
                    n = from.getInputStream().read(buffer)) {
                awaitThaw();
                to.getOutputStream().write(buffer, 0, n);
            }
        } catch (IOException | InterruptedException e) {
            // One end has gone, and closing passes that on to the other.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
