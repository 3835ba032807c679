package io.belfry.cluster.demo;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Gives the {@link Tour} three nodes of its own, and removes them however it ends. */
public final class Demo {
    private static final int NODES = 3;

    /** The demo uses the last 30 of a cluster's 100 ports, which the user's own nodes are least likely to need. */
    private static final int PORT_OFFSET = 70;

    private Demo() {}

    /**
     * Runs the demo.
     *
     * @throws ClusterException if something that it shows did not hold
     */
    public static void run(
            Path distribution, int usersBasePort, Provider provider, List<String> javaOptions, PrintStream out)
            throws IOException {
        Path folder = Files.createTempDirectory("belfry-demo");
        LocalCluster cluster = LocalCluster.endingWithThisProcess(
                folder,
                Stream.concat(Stream.of(LocalCluster.SHORT_LIVED), javaOptions.stream())
                        .toList());
        var onInterrupt = new Thread(() -> {
            cluster.abandon();
            cluster.wipe();
        });
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        int basePort = usersBasePort + PORT_OFFSET;
        try {
            out.println("Making keys, and starting three Karaf nodes on " + provider.word() + "...");
            cluster.up(
                    distribution,
                    NODES,
                    LocalCluster.isFree(basePort, NODES) ? basePort : LocalCluster.freeBasePort(NODES),
                    provider,
                    true);
            new Tour(cluster.nodes(), out).run();
            cluster.wipe();
            out.println("\nAll of it held. The nodes are stopped; bin/cluster up gives you three to play with.");
        } catch (ClusterException e) {
            cluster.abandon();
            if (!withdraw(onInterrupt)) {
                throw new ClusterException("Interrupted. The nodes are stopped.", e);
            }
            throw new ClusterException(
                    "The demo failed: " + e.getMessage() + "\nThe nodes are stopped. Their files are in " + folder, e);
        }
    }

    /** Returns false if the process is already on its way out. */
    private static boolean withdraw(Thread hook) {
        try {
            return Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            return false;
        }
    }
}
