package io.belfry.cluster;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.belfry.cluster.agent.Agent;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes in one folder. Several processes may drive them at once; a lock file orders their starts and stops. */
public final class LocalCluster {
    /** A cluster has 100 ports, and a node takes ten. */
    public static final int MAX_NODES = 10;

    /** A JVM option for nodes that end before the optimising compiler would pay off. */
    public static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

    private static final String HOME = "karaf";
    private static final String LOCK = "belfry-cluster.lock";

    private final Path folder;
    private final List<String> javaOptions;
    private final Site site;
    private boolean abandoned;

    /**
     * Names a cluster, which need not exist yet.
     *
     * @param javaOptions further options for the nodes that this object starts
     */
    public LocalCluster(Path folder, List<String> javaOptions) {
        this(folder, javaOptions, Site.LOOPBACK);
    }

    /** The same, on another site. */
    public LocalCluster(Path folder, List<String> javaOptions, Site site) {
        this.site = site;
        this.folder = folder.toAbsolutePath().normalize();
        this.javaOptions = List.copyOf(javaOptions);
    }

    /** The same cluster, as another site would furnish it. */
    public LocalCluster on(Site other) {
        return new LocalCluster(folder, javaOptions, other);
    }

    /** Names a cluster whose nodes end when this process does, even if it is killed. */
    public static LocalCluster endingWithThisProcess(Path folder, List<String> javaOptions) {
        return endingWithThisProcess(folder, javaOptions, Site.LOOPBACK);
    }

    /** The same, on another site. */
    public static LocalCluster endingWithThisProcess(Path folder, List<String> javaOptions, Site site) {
        List<String> options = new ArrayList<>(javaOptions);
        options.add("-D" + Agent.OWNER + "=" + ProcessHandle.current().pid());
        var cluster = new LocalCluster(folder, options, site);
        Runtime.getRuntime().addShutdownHook(new Thread(cluster::abandon));
        return cluster;
    }

    /** Finds a base port with room for some nodes, below the range that systems hand to outgoing connections. */
    public static int freeBasePort(int nodes) {
        return ThreadLocalRandom.current()
                .ints(200, 281, 327)
                .map(hundreds -> hundreds * 100)
                .filter(base -> isFree(base, nodes))
                .findFirst()
                .orElseThrow(() -> new ClusterException("No free ports were found from 28100 to 32699."));
    }

    /** Whether nothing listens where some nodes would. */
    public static boolean isFree(int basePort, int nodes) {
        return IntStream.rangeClosed(1, nodes)
                .allMatch(node -> Port.firstTaken(basePort, node).isEmpty());
    }

    /** Whether {@code up} has made this cluster. */
    public boolean exists() {
        return ClusterLayout.read(folder).isPresent();
    }

    /** All of its nodes, running or not. */
    public List<KarafNode> nodes() {
        return nodes(ClusterLayout.read(folder)
                .orElseThrow(() -> new ClusterException(
                        "There is no cluster in " + folder + ". Make one with: " + site.tool() + " up")));
    }

    /** One node, by its number from 1. */
    public KarafNode node(int number) {
        List<KarafNode> nodes = nodes();
        if (number < 1 || number > nodes.size()) {
            throw new ClusterException(
                    "There is no node " + number + ". This cluster has nodes 1 to " + nodes.size() + ".");
        }
        return nodes.get(number - 1);
    }

    /** Starts nodes without keys. */
    public void up(Path distribution, int count, int basePort, Provider provider) {
        up(distribution, count, basePort, provider, false);
    }

    /** Starts nodes from an unpacked distribution, and returns once they are one cluster. If that fails, none is left running. */
    public void up(Path distribution, int count, int basePort, Provider provider, boolean withKeys) {
        ClusterLayout plan = ClusterLayout.make(count, basePort);
        List<KarafNode> nodes = nodes(plan);
        requireVacant(plan);
        locked(() -> {
            requireVacant(plan);
            plan.write(folder);
            Path home = folder.resolve(HOME);
            Folders.delete(home);
            Folders.createPrivate(home);
            Folders.copy(distribution, home);
            List<String> members = nodes.stream()
                    .map(node -> node.name() + "=" + node.address())
                    .toList();
            for (KarafNode node : nodes) {
                NodeFolder.prepare(node, home, plan, String.join(", ", members), provider);
            }
            NodeKeys.renew(folder, nodes, site, withKeys);
            site.furnish(home, nodes);
            launch(nodes);
        });
        try {
            Readiness.await(nodes, nodes, site);
        } catch (ClusterException e) {
            nodes.forEach(KarafNode::kill);
            throw e;
        }
    }

    /** Starts those of the nodes that do not run, and returns once all that answer see each other. */
    public void start(List<KarafNode> nodes) {
        boot(nodes);
        Readiness.await(nodes, nodes(), site);
    }

    /** Starts the JVMs of those of the nodes that do not run, and does not wait for Karaf. */
    public void boot(List<KarafNode> nodes) {
        locked(() -> {
            List<KarafNode> stopped =
                    nodes.stream().filter(node -> !node.isRunning()).toList();
            int basePort = node(1).port(Port.MEMBER);
            stopped.forEach(node -> requireFreePorts(basePort, node.number(), "Stop what listens there."));
            launch(stopped);
        });
    }

    /** Stops every node, and returns those that had to be killed. */
    public List<KarafNode> down() {
        List<KarafNode> killed = new ArrayList<>();
        if (exists()) {
            locked(() -> {
                nodes().forEach(KarafNode::askToStop);
                nodes().stream().filter(node -> !node.awaitStop()).forEach(killed::add);
            });
        }
        return killed;
    }

    /** Kills every node and removes what {@code up} made. The folder itself goes if nothing else is in it. */
    public synchronized void wipe() {
        if (!exists()) {
            return;
        }
        locked(() -> {
            nodes().forEach(KarafNode::kill);
            for (Path made : madeFolders()) {
                Folders.delete(made);
            }
            Files.delete(folder.resolve(ClusterLayout.FILE));
            Files.delete(folder.resolve(LOCK));
            if (!Files.isSymbolicLink(folder)) {
                try {
                    Files.delete(folder);
                } catch (DirectoryNotEmptyException e) {
                    // The rest is the user's.
                }
            }
        });
    }

    /** Kills every node, and keeps another thread from starting more. */
    public synchronized void abandon() {
        abandoned = true;
        if (exists()) {
            nodes().forEach(KarafNode::kill);
        }
    }

    private void requireVacant(ClusterLayout plan) {
        if (exists() && nodes().stream().anyMatch(KarafNode::isRunning)) {
            throw new ClusterException("The cluster in " + folder + " is already up. See " + site.tool()
                    + " status, or end it with " + site.tool() + " down.");
        }
        List<Path> ours = madeFolders();
        Stream.concat(
                        Stream.of(folder.resolve(HOME), folder.resolve(NodeKeys.FOLDER)),
                        nodes(plan).stream().map(KarafNode::folder))
                .filter(path -> Files.exists(path, NOFOLLOW_LINKS) && !ours.contains(path))
                .forEach(path -> {
                    throw new ClusterException(path + " is in the way, and " + site.tool()
                            + " did not make it. Move it, or set BELFRY_CLUSTER_DIR to another folder.");
                });
        for (int node = 1; node <= plan.nodes(); node++) {
            requireFreePorts(
                    plan.basePort(), node, "Stop what listens there, or move the cluster with BELFRY_BASE_PORT.");
        }
    }

    private static void requireFreePorts(int basePort, int node, String wayOut) {
        Port.firstTaken(basePort, node).ifPresent(port -> {
            throw new ClusterException(
                    "Port " + port + ", which " + KarafNode.name(node) + " needs, is taken. " + wayOut);
        });
    }

    /** The folders of the current layout, and those that an earlier {@code up} with more nodes left. */
    private List<Path> madeFolders() {
        if (!exists()) {
            return List.of();
        }
        int planned = nodes().size();
        List<Path> made = new ArrayList<>(List.of(folder.resolve(HOME), folder.resolve(NodeKeys.FOLDER)));
        for (int node = 1; node <= MAX_NODES; node++) {
            Path base = folder.resolve(KarafNode.name(node));
            if (node <= planned || Files.exists(base.resolve(NodeFolder.AGENT))) {
                made.add(base);
            }
        }
        return made;
    }

    private List<KarafNode> nodes(ClusterLayout plan) {
        return IntStream.rangeClosed(1, plan.nodes())
                .mapToObj(number -> new KarafNode(number, plan, folder.resolve(HOME), site))
                .toList();
    }

    private synchronized void locked(Change change) {
        try {
            Folders.createPrivate(folder);
            try (var file = FileChannel.open(folder.resolve(LOCK), CREATE, WRITE);
                    FileLock lock = file.lock()) {
                change.make();
            }
        } catch (IOException e) {
            throw new ClusterException("The cluster's folder " + folder + " cannot be changed: " + e, e);
        }
    }

    private void launch(List<KarafNode> nodes) {
        if (abandoned) {
            throw new ClusterException("Interrupted.");
        }
        nodes.forEach(node -> node.launch(javaOptions));
    }

    private interface Change {
        void make() throws IOException;
    }
}
