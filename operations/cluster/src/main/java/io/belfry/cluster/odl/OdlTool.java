package io.belfry.cluster.odl;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.NodeCommands;
import io.belfry.cluster.Provider;
import io.belfry.cluster.UsageException;
import io.belfry.cluster.demo.Demo;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code bin/odl}. It exits with 1 if something failed, and with 2 for wrong arguments. */
@Command(
        name = "bin/odl",
        footer = {
            "",
            "BELFRY_CLUSTER_DIR  the controllers' folder (.odl in the checkout)",
            "BELFRY_BASE_PORT    the first of their 100 loopback ports (26000). Pekko's start at a tenth of it",
            "BELFRY_JAVA_OPTS    further JVM options for the controllers, such as -Xmx2g"
        })
public final class OdlTool extends NodeCommands {
    private static final int DEFAULT_BASE_PORT = 26_000;
    private static final int MOST_CONTROLLERS = 5;

    private final ControllerSite site;

    private OdlTool(ControllerSite site) {
        super(
                site.checkout().resolve(".odl"),
                site,
                System.getenv(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        this.site = site;
    }

    /** Runs one command. The system properties {@code belfry.checkout} and {@code belfry.version} say what to install. */
    public static void main(String[] arguments) {
        var site = new ControllerSite(
                Path.of(System.getProperty("belfry.checkout", "")), System.getProperty("belfry.version", ""), true);
        System.exit(new OdlTool(site).run(List.of(arguments)));
    }

    @Command(description = "A tour on three controllers and ten devices of its own, which checks what it shows")
    void demo() throws IOException {
        out.println("Starting three clustered OpenDaylight controllers with Belfry. That takes a few minutes...");
        Demo.onOwnNodes(
                site,
                site.distribution(),
                basePort() + 100,
                Provider.AKKA,
                javaOptions(),
                nodes -> {
                    try (var devices = new SimulatedDevices(site.checkout(), nodes.get(0), 10)) {
                        new ControllerTour(nodes, devices, out).run();
                    }
                },
                out);
    }

    @Command(description = "Start node-1 to node-N as one OpenDaylight cluster. Takes --nodes N and --without-belfry")
    void up(
            @Option(names = "--nodes", paramLabel = "N", defaultValue = "3", description = "3 by default") String nodes,
            @Option(names = "--without-belfry", description = "Leave installing Belfry to you") boolean bare) {
        int count = UsageException.unlessNumber("--nodes", nodes, 1, MOST_CONTROLLERS);
        out.println("Starting OpenDaylight. That takes a few minutes...");
        cluster.on(new ControllerSite(site.checkout(), site.version(), !bare))
                .up(site.distribution(), count, basePort(), Provider.AKKA, !bare);
        for (KarafNode node : cluster.nodes()) {
            out.printf("%-8s %s/rests/data   %s%n", node.name(), node.http().endpoint(), node.folder());
        }
        out.printf("%nLog in as admin. bin/odl page prints the password.%n");
    }

    @Command(description = "Mount simulated NETCONF devices, which run and notify until Ctrl-C. Takes --count N")
    void devices(
            @Option(names = "--count", paramLabel = "N", defaultValue = "10", description = "10 by default")
                    String count)
            throws IOException {
        KarafNode running = cluster.nodes().stream()
                .filter(KarafNode::isRunning)
                .findFirst()
                .orElseThrow(() -> new ClusterException("No controller runs. Start them with: bin/odl up"));
        try (var devices = new SimulatedDevices(
                site.checkout(),
                cluster.node(1),
                UsageException.unlessNumber("--count", count, 1, SimulatedDevices.ROOM))) {
            devices.ids().forEach(id -> devices.mount(new Restconf(running), id));
            out.println("Mounted " + String.join(", ", devices.ids())
                    + ". Each sends fans:stalled every two seconds once it is subscribed to.");
            devices.awaitEnd();
        }
    }

    /** Belfry's ports come out as ten times Pekko's only in this range. */
    private int basePort() {
        int port = setting("BELFRY_BASE_PORT")
                .map(text -> UsageException.unlessNumber("BELFRY_BASE_PORT", text, 20_000, 29_800))
                .orElse(DEFAULT_BASE_PORT);
        if (port % 10 != 0) {
            throw new UsageException("BELFRY_BASE_PORT must be a multiple of 10, but is " + port + ".");
        }
        return port;
    }
}
