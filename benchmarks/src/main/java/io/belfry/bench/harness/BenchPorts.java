package io.belfry.bench.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The base ports of a run's two JVMs. Each has ten, since Belfry's providers listen at offsets from the base. */
public record BenchPorts(int publisher, int subscriber) {
    public static final String HOST = "127.0.0.1";

    private static final int SPAN = 10;
    private static final int ATTEMPTS = 100;

    // Below the ephemeral range, where any outgoing connection could take a port between the check and its use.
    // The testkit's ports are lower, and those of test clusters higher.
    private static final int LOWEST = 26_000;
    private static final int HIGHEST = 28_000;

    public static InetAddress host() throws IOException {
        return InetAddress.getAllByName(HOST)[0];
    }

    public static BenchPorts free() {
        List<Integer> bases = freeBases(2);
        return new BenchPorts(bases.get(0), bases.get(1));
    }

    /** The first ports of so many runs of ten, which follow each other. */
    public static List<Integer> freeBases(int jvms) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int base = ThreadLocalRandom.current().nextInt(LOWEST, HIGHEST);
            if (IntStream.range(base, base + jvms * SPAN).allMatch(BenchPorts::isFree)) {
                return IntStream.range(0, jvms)
                        .mapToObj(jvm -> base + jvm * SPAN)
                        .toList();
            }
        }
        throw new RunFailure("Found no " + jvms * SPAN + " free ports in a row on " + HOST + " from " + LOWEST + " to "
                + HIGHEST + ".");
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, host())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
