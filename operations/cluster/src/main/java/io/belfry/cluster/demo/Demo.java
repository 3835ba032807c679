package io.belfry.cluster.demo;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import io.belfry.cluster.Site;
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
        out.println("Making keys, and starting three Karaf nodes on " + provider.word() + "...");
        int basePort = usersBasePort + PORT_OFFSET;
        onOwnNodes(
                Site.LOOPBACK,
                distribution,
                LocalCluster.isFree(basePort, NODES) ? basePort : LocalCluster.freeBasePort(NODES),
                provider,
                javaOptions,
                nodes -> new Tour(nodes, out).run(),
                out);
    }

    /** What is shown on the nodes. It throws a {@link ClusterException} if something does not hold. */
    public interface Show {
        /** Runs it. */
        void run(List<KarafNode> nodes) throws IOException;
    }

    /** Runs any show on three nodes of a site. */
    public static void onOwnNodes(
            Site site,
            Path distribution,
            int basePort,
            Provider provider,
            List<String> javaOptions,
            Show show,
            PrintStream out)
            throws IOException {
        Path folder = Files.createTempDirectory("belfry-demo");
        LocalCluster cluster = LocalCluster.endingWithThisProcess(
                folder,
                Stream.concat(Stream.of(LocalCluster.SHORT_LIVED), javaOptions.stream())
                        .toList(),
                site);
        var onInterrupt = new Thread(() -> {
            cluster.abandon();
            cluster.wipe();
        });
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            cluster.up(distribution, NODES, basePort, provider, true);
            show.run(cluster.nodes());
            cluster.wipe();
            out.println(
                    "\nAll of it held. The nodes are stopped; " + site.tool() + " up gives you three to play with.");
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
