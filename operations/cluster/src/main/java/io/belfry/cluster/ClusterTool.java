package io.belfry.cluster;

import io.belfry.cluster.demo.Demo;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code bin/cluster}. It exits with 1 if something failed, and with 2 for wrong arguments. */
@Command(
        name = "bin/cluster",
        footer = {
            "",
            "BELFRY_CLUSTER_DIR  the cluster's folder (.cluster in the checkout)",
            "BELFRY_BASE_PORT    the first of its 100 loopback ports (25500)",
            "BELFRY_JAVA_OPTS    further JVM options for the nodes, such as -Xmx1g"
        })
public final class ClusterTool extends NodeCommands {
    private static final int DEFAULT_BASE_PORT = 25_500;
    private static final String PROVIDER = "akka (the default), pekko or hazelcast";

    private final Path checkout;

    ClusterTool(Path checkout, Map<String, String> environment, InputStream in, OutputStream out, OutputStream err) {
        super(checkout.resolve(".cluster"), Site.LOOPBACK, environment, in, out, err);
        this.checkout = checkout;
    }

    /** Runs one command. The system property {@code belfry.checkout} names the project's folder. */
    public static void main(String[] arguments) {
        var tool = new ClusterTool(
                Path.of(System.getProperty("belfry.checkout", "")),
                System.getenv(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err));
        System.exit(tool.run(List.of(arguments)));
    }

    @Command(description = "A tour on three nodes of its own, which checks what it shows")
    void demo(
            @Option(names = "--provider", paramLabel = "P", defaultValue = "akka", description = PROVIDER)
                    String provider)
            throws IOException {
        Demo.run(distribution(), basePort(), Provider.of(provider), javaOptions(), out);
    }

    @Command(description = "Start node-1 to node-N as one cluster. Takes --nodes N, --provider P and --no-keys")
    void up(
            @Option(names = "--nodes", paramLabel = "N", defaultValue = "3", description = "3 by default") String nodes,
            @Option(names = "--provider", paramLabel = "P", defaultValue = "akka", description = PROVIDER)
                    String provider,
            @Option(names = "--no-keys", description = "Members neither authenticate nor encrypt") boolean noKeys) {
        cluster.up(
                distribution(),
                UsageException.unlessNumber("--nodes", nodes, 1, LocalCluster.MAX_NODES),
                basePort(),
                Provider.of(provider),
                !noKeys);
        out.print(StatusTable.of(cluster.nodes()));
        HttpAccess first = cluster.node(1).http();
        // Not the password itself, since this output often ends in a log.
        out.printf(
                "%nStatus page: %s%nLog in as %s. bin/cluster page prints the password.%n",
                first.statusPage(), first.user());
    }

    private Path distribution() {
        return checkout.resolve("karaf-distribution/target/assembly");
    }

    private int basePort() {
        return setting("BELFRY_BASE_PORT")
                .map(text -> UsageException.unlessNumber("BELFRY_BASE_PORT", text, 1024, 65_436))
                .orElse(DEFAULT_BASE_PORT);
    }
}
