package io.belfry.testkit.internal.contract;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Loopback ports for servers that a test stops and starts again. The ports of a stopped server look free, so each run
 * of ports is reserved against other JVMs by a socket on the port after it, which stays bound until this JVM ends.
 */
public final class ServerPorts {
    static final String HOST = "127.0.0.1";
    static final int RUN = 10;

    // Below the ports of benchmarks and of real nodes, and those that systems give to outgoing connections.
    private static final int FIRST = 10_000;
    private static final int END = 25_000;
    private static final int RUNS = (END - FIRST) / (RUN + 1);

    private static final List<Socket> RESERVATIONS = new ArrayList<>();

    private ServerPorts() {}

    /** The first of ten free ports in a row, which no other caller gets while this JVM lives. */
    public static synchronized int freePort() {
        int start = ThreadLocalRandom.current().nextInt(RUNS);
        for (int tried = 0; tried < RUNS; tried++) {
            int first = FIRST + (start + tried) % RUNS * (RUN + 1);
            // Reserve first: testing a port binds it for a moment, which could disturb the JVM that owns these ports.
            if (reserve(first + RUN) && takenFrom(first).isEmpty()) {
                return first;
            }
        }
        throw new IllegalStateException(
                "No " + RUN + " loopback ports in a row are free from " + FIRST + " to " + END + ".");
    }

    static List<Integer> takenFrom(int first) {
        return IntStream.range(first, first + RUN)
                .filter(ServerPorts::isTaken)
                .boxed()
                .toList();
    }

    /** Binds without listening, so that nothing can connect. */
    private static boolean reserve(int port) {
        var socket = new Socket();
        try {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port));
            return RESERVATIONS.add(socket);
        } catch (IOException taken) {
            try (socket) {
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static boolean isTaken(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0])) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
