package io.belfry.testkit.internal.contract;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that a test stops and starts again. */
public final class ServerPorts {
    static final String HOST = "127.0.0.1";

    private ServerPorts() {}

    /** Below the seats, and below the ports of outgoing connections, so that it stays free while its server is down. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1_000, 10_000, 20_000)
                .filter(port -> !isTaken(port))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No free loopback port was found from 10000 to 19999."));
    }

    static boolean isTaken(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0])) {
            return false;
        } catch (IOException e) {
            return true;
        }
    }
}
