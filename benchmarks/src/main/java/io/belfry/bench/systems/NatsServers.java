package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.Servers;
import io.belfry.bench.harness.Waiting;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts NATS servers with default settings, and connects to them. */
public final class NatsServers {
    public static final String PROGRAM = "nats-server";

    private NatsServers() {}

    /** Starts one of a cluster. Each takes clients on its port, and the other servers on the next. */
    static void start(int port, List<Integer> all, String... more) {
        String routes = all.stream()
                .filter(other -> other != port)
                .map(other -> url(other + 1))
                .collect(Collectors.joining(","));
        Servers.start(Stream.concat(
                        Stream.of(
                                PROGRAM,
                                "--addr",
                                BenchPorts.HOST,
                                "--port",
                                Integer.toString(port),
                                "--name",
                                name(port),
                                "--cluster_name",
                                "bench",
                                "--cluster",
                                url(port + 1),
                                "--routes",
                                routes),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    static String name(int port) {
        return "node-" + port;
    }

    /** Waits for the server, and stays with it. */
    static Connection connect(int port) throws InterruptedException {
        Options options = new Options.Builder()
                .server(url(port))
                .noReconnect()
                .ignoreDiscoveredServers()
                .errorListener(new ErrorListener() {})
                .maxMessagesInOutgoingQueue(2 * CreditWindow.SIZE)
                .build();
        while (true) {
            try {
                return Nats.connect(options);
            } catch (IOException notListeningYet) {
                Waiting.pass(Duration.ofMillis(50));
            }
        }
    }

    private static String url(int port) {
        return "nats://" + BenchPorts.HOST + ":" + port;
    }
}
