package io.belfry.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Hosts in network namespaces of their own, joined by a bridge in one more. They have no route to anywhere else. */
final class Namespaces implements AutoCloseable {
    private final String prefix = "belfry-" + UUID.randomUUID().toString().substring(0, 8) + "-";
    private final String hub = prefix + "hub";
    private final List<String> made = new ArrayList<>();

    /** Whether this process has iproute2 and the rights. */
    boolean open() {
        try {
            add(hub);
            return true;
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    void connect(int hosts) {
        ip(hub, "link add name br0 up type bridge");
        for (int host = 1; host <= hosts; host++) {
            String name = prefix + host;
            add(name);
            ip(hub, "link add name port" + host + " up master br0 type veth peer name eth0 netns " + name);
            ip(name, "address add " + addressOf(host) + "/24 dev eth0");
            ip(name, "link set dev eth0 up");
            ip(name, "link set dev lo up");
        }
    }

    static String addressOf(int host) {
        return "10.77.0." + host;
    }

    /** The host's cable stays in, so its packets vanish without an error. */
    void cutOff(int host) {
        ip(hub, "link set dev port" + host + " nomaster");
    }

    void reconnect(int host) {
        ip(hub, "link set dev port" + host + " master br0");
    }

    String runOn(int host, String... command) {
        return run(Stream.concat(Stream.of("ip", "netns", "exec", prefix + host), Stream.of(command))
                .toList());
    }

    @Override
    public void close() {
        made.forEach(name -> run(List.of("ip", "netns", "delete", name)));
    }

    private void add(String name) {
        run(List.of("ip", "netns", "add", name));
        made.add(name);
    }

    private static void ip(String namespace, String words) {
        run(List.of(("ip -n " + namespace + " " + words).split(" ")));
    }

    private static String run(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
