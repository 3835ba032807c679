package io.belfry.faults.rig;

import static io.belfry.cluster.NodeConsole.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.cluster.ClusterException;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Polling;
import io.belfry.testkit.internal.history.TestTopic;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** A trial's cluster, with the client on each node. For one thread. */
public final class TrialCluster {

    /** The symbolic name of the bundle that holds the client. */
    public static final String CLIENT = "io.belfry.itests.probe";

    private static final List<String> CHEAP = List.of(
            LocalCluster.SHORT_LIVED,
            "-XX:+UseSerialGC -Xms128m -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions"
                    + " -XX:-BytecodeVerificationRemote");

    /** JVM options that make a full collection free all garbage and softly held objects, so that heap samples are comparable. */
    private static final String THOROUGH = "-XX:SoftRefLRUPolicyMSPerMB=0 -XX:MarkSweepAlwaysCompactCount=1";

    private final Setup setup;
    private final NodeCustomizer site;
    private final LocalCluster cluster;
    private final Set<Integer> down = new TreeSet<>();
    private final List<String> members = new ArrayList<>();
    private final List<Process> tracers = new ArrayList<>();
    private final Map<Integer, Long> processIds = new ConcurrentHashMap<>();
    private List<KarafNode> nodes = List.of();

    public TrialCluster(Setup setup) {
        this.setup = setup;
        site = new NodeCustomizer(
                setup,
                new NetworkRules(setup.nodes()),
                new Clocks(setup.cluster().resolve("clocks")));
        List<String> options = new ArrayList<>(CHEAP);
        if (setup.soak()) {
            options.add(THOROUGH);
        }
        cluster = LocalCluster.endingWithThisProcess(setup.cluster(), options, site);
    }

    public void up() {
        if (setup.has(Prerequisite.NETWORK)) {
            networkRules().lay();
        }
        cluster.up(
                setup.checkout().resolve("karaf-distribution/target/assembly"),
                setup.nodes().size(),
                setup.basePort(),
                setup.provider());
        nodes = cluster.nodes();
        nodes.forEach(node -> members.add(node.name()));
        setup.nodes().forEach(this::noteProcess);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> setup.nodes().forEach(this::tidyAfter)));
    }

    public void createTopics(URI endpoint) {
        KarafNode node = node(1);
        for (TestTopic topic : TestTopic.values()) {
            String pushed = topic == TestTopic.HOOKS ? "--push-endpoint " + endpoint : "";
            node.exec("belfry:topic-create --retention 345600 --attribute MaximumPartSize=16384  " + pushed + " "
                    + topic.word());
        }
        node.exec("belfry:topic-bind " + TestTopic.ALARMS.word() + " " + TestTopic.ALARMS.word());
        node.exec("belfry:topic-create --max-receive-count 1 --dead-letter-topic " + TestTopic.LETTERS.word() + " "
                + TestTopic.SPOILED);
        String bucket = TestTopic.CHANGES.word();
        node.exec("belfry:bucket-name " + bucket + " config /" + bucket);
        node.exec("belfry:bucket-bind " + bucket + " " + TestTopic.CHANGES.word());
    }

    public void installClient(int node) {
        URI bundle = setup.checkout()
                .resolve("itests/probe/target/belfry-itests-probe.jar")
                .toUri();
        node(node).exec("bundle:install --start " + quote(bundle));
    }

    public Setup setup() {
        return setup;
    }

    public KarafNode node(int number) {
        return nodes.get(number - 1);
    }

    public LoopDisk disk(int node) {
        return new LoopDisk(node(node));
    }

    public NetworkRules networkRules() {
        return site.networkRules();
    }

    public Clocks clocks() {
        return site.clocks();
    }

    /** Where the nodes can reach this process. */
    public String conductorAddress() {
        return site.conductorAddress();
    }

    /** The node's member name, which a replacement changes. */
    public String member(int node) {
        return members.get(node - 1);
    }

    /** Makes a stopped node another member, in its own settings and in every list. */
    public void rename(int node, String member) throws IOException {
        members.set(node - 1, member);
        site.admit(node(node), member);
        List<String> list = setup.nodes().stream()
                .map(each -> member(each) + "=" + node(each).address())
                .toList();
        for (KarafNode each : nodes) {
            each.set("io.belfry", "members", String.join(", ", list));
        }
    }

    /** From here until the node is killed, none of its syncs begins. Its writes go on, into the page cache. */
    public void holdSyncs(int node) throws IOException {
        String command =
                "strace -f -o /dev/null -e trace=fsync,fdatasync -e inject=fsync,fdatasync:delay_enter=600s -p "
                        + node(node).pid();
        Process tracer = new ProcessBuilder(command.split(" ")).start();
        tracers.add(tracer);
        String report = tracer.errorReader(UTF_8).readLine();
        if (report == null || !report.contains("attached")) {
            throw new ClusterException(command + " failed: " + report);
        }
    }

    /** Signals them all before it waits for any. */
    public void kill(List<Integer> victims) {
        down.addAll(victims);
        List<ProcessHandle> processes =
                victims.stream().flatMap(node -> node(node).process().stream()).toList();
        processes.forEach(ProcessHandle::destroyForcibly);
        tracers.forEach(Process::destroyForcibly);
        tracers.clear();
        victims.forEach(node -> node(node).kill());
        processes.forEach(process -> process.onExit().join());
        victims.forEach(this::tidyAfter);
    }

    /** Returns whether it stopped by itself. */
    public boolean stop(int node) {
        down.add(node);
        boolean stopped = node(node).stop();
        tidyAfter(node);
        return stopped;
    }

    /** Does not wait for Karaf. */
    public void start(List<Integer> stopped) {
        cluster.boot(stopped.stream().map(this::node).toList());
        down.removeAll(stopped);
        stopped.forEach(this::noteProcess);
    }

    /** The nodes that have ended, though nobody stopped them. */
    public List<KarafNode> casualties() {
        return nodes.stream()
                .filter(node ->
                        !down.contains(node.number()) && !Polling.holdsWithin(Duration.ofSeconds(1), node::isRunning))
                .toList();
    }

    /** Kills the nodes, and leaves their replicas as plain folders. */
    public void dismantle() throws IOException {
        if (!nodes.isEmpty()) {
            kill(setup.nodes());
            for (int node : setup.has(Prerequisite.DISKS) ? setup.nodes() : List.<Integer>of()) {
                disk(node).preserve();
            }
        }
    }

    private void noteProcess(int node) {
        node(node).process().ifPresent(process -> processIds.put(node, process.pid()));
    }

    private void tidyAfter(int node) {
        Long process = processIds.remove(node);
        if (process != null && setup.has(Prerequisite.CLOCKS)) {
            Clocks.tidyAfter(process);
        }
    }
}
