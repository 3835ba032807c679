package io.belfry.cluster.odl;

import static java.util.Objects.requireNonNull;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.Polling;
import io.belfry.cluster.Port;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** NETCONF devices on loopback, played by OpenDaylight's netconf-testtool. They end with this process, unless that is killed. */
public final class SimulatedDevices implements AutoCloseable {
    /** The devices take the ports of the last five nodes that a cluster could have. */
    static final int ROOM = 50;

    private final int firstPort;
    private final int count;
    private final Process process;
    private final String password = UUID.randomUUID().toString();

    /** Starts them beside a cluster's first node, and returns once they listen. */
    public SimulatedDevices(Path checkout, KarafNode first, int count) throws IOException {
        this.count = count;
        firstPort = first.port(Port.MEMBER) + 100 - ROOM;
        if (IntStream.range(firstPort, firstPort + count).anyMatch(Port::isTaken)) {
            throw new ClusterException("The devices need the ports from " + firstPort + ", and one is taken.");
        }
        Path folder = Files.createDirectories(first.folder().resolve("devices/models"))
                .resolveSibling(".");
        copy("fans@2026-01-01.yang", folder.resolve("models"));
        copy("notifications.xml", folder);
        Path log = folder.resolve("devices.log").normalize();
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-jar",
                        checkout.resolve("operations/opendaylight/target/netconf-testtool.jar")
                                .toString(),
                        "--ip=127.0.0.1",
                        "--starting-port=" + firstPort,
                        "--device-count=" + count,
                        "--schemas-dir=models",
                        "--notification-file=notifications.xml")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        if (!Polling.holdsWithin(Duration.ofMinutes(5), () -> !process.isAlive() || hasStarted(log))
                || !process.isAlive()) {
            close();
            throw new ClusterException("The devices did not start. See " + log);
        }
    }

    /** Their node ids. */
    public List<String> ids() {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> "device-" + number)
                .toList();
    }

    /** What the controllers log in with. */
    public String password() {
        return password;
    }

    /** Has the controllers connect to a device, with one write. */
    public void mount(Restconf controller, String id) {
        controller.call(
                "PUT", Restconf.DEVICES + "/node=" + id, """
                {"network-topology:node": [{"node-id": "%s", "netconf-node-topology:netconf-node": {
                  "host": "127.0.0.1", "port": %d, "tcp-only": false,
                  "login-password-unencrypted": {"username": "belfry", "password": "%s"}}}]}
                """.formatted(id, firstPort + ids().indexOf(id), password));
    }

    /** The controller that has a device's session, by OpenDaylight's own account. */
    public static Optional<KarafNode> ownerOf(String id, Restconf asked, List<KarafNode> among) {
        var device = asked.get(Restconf.DEVICES + "/node=" + id + "?content=nonconfig")
                .at("/network-topology:node/0/netconf-node-topology:netconf-node");
        return among.stream()
                .filter(node -> device.path("connection-status").asText().equals("connected")
                        && device.at("/clustered-connection-status/netconf-master-node")
                                .asText()
                                .equals(ControllerSite.pekkoAddress(node)))
                .findAny();
    }

    void awaitEnd() {
        process.onExit().join();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static boolean hasStarted(Path log) {
        try {
            return Files.readString(log).contains("All simulated devices started");
        } catch (IOException e) {
            return false;
        }
    }

    private static void copy(String resource, Path folder) throws IOException {
        try (InputStream in = requireNonNull(SimulatedDevices.class.getResourceAsStream(resource))) {
            Files.copy(in, folder.resolve(resource), StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
