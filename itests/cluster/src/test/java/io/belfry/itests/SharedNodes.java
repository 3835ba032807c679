package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import io.belfry.provider.amqp.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The three nodes that all tests share, with 256 MB heaps. Each test finds them running with the probe installed and
 * no subscription, and fails if it makes a node log an error.
 */
final class SharedNodes implements BeforeEachCallback, AfterEachCallback {
    static final Path CHECKOUT =
            Path.of(System.getProperty("belfry.checkout")).toAbsolutePath().normalize();
    static final String PROVIDER = System.getProperty("belfry.provider", "akka");
    static final Path FOLDER = CHECKOUT.resolve("itests/cluster/target/three nodes on " + PROVIDER);
    static final String PROBE = "io.belfry.itests.probe";

    private static final LocalCluster CLUSTER =
            LocalCluster.endingWithThisProcess(FOLDER, List.of(LocalCluster.SHORT_LIVED));

    /** Now and then Karaf 4.4.10 registers this MBean of its own twice as it starts. */
    private static final String KARAFS_OWN_RACE = "Exception registering the SCR Management MBean";

    private static final Set<String> ERRORS_SEEN = new HashSet<>();
    private static boolean up;

    @Override
    public void beforeEach(ExtensionContext context) {
        if (!up) {
            CLUSTER.wipe();
            Provider first = PROVIDER.equals("hazelcast") ? Provider.HAZELCAST : Provider.AKKA;
            CLUSTER.up(CHECKOUT.resolve("karaf-distribution/target/assembly"), 3, LocalCluster.freeBasePort(3), first);
            if (PROVIDER.equals("amqp")) {
                for (KarafNode node : all()) {
                    Providers.configureAmqp(node, TestBroker.shared().password());
                    Providers.swap(node, "akka", "amqp");
                }
            }
        }
        // Nodes that do not come back are made anew for the next test, or each would wait for them in turn.
        up = false;
        CLUSTER.start(all());
        Providers.awaitAllOn(PROVIDER);
        up = true;
        for (KarafNode node : all()) {
            if (!node.exec("bundle:list --no-format -s").contains(PROBE)) {
                node.exec("bundle:install --start " + quote(probeJar().toUri()));
            }
            eventually().ignoreExceptions().untilAsserted(() -> node.exec("probe:reset"));
        }
        for (KarafNode node : all()) {
            for (JsonNode row : node.json("belfry:subscriptions --json")) {
                if (row.path("group").asText().startsWith("console")
                        && row.path("member").asText().equals(node.name())) {
                    node.exec("belfry:unsubscribe " + quote(row.path("id").asText()));
                }
            }
        }
        eventually()
                .untilAsserted(() -> assertThat(all())
                        .allSatisfy(node -> assertThat(node.json("belfry:subscriptions --json"))
                                .isEmpty()));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        assertThat(takeErrors()).as("errors in the nodes' logs").isEmpty();
    }

    /** The errors that the nodes have logged since the last call. */
    static List<String> takeErrors() throws IOException {
        List<String> errors = new ArrayList<>();
        for (KarafNode node : all()) {
            Files.readAllLines(node.log()).stream()
                    .filter(line ->
                            line.contains(" | ERROR | ") && !line.contains(KARAFS_OWN_RACE) && ERRORS_SEEN.add(line))
                    .forEach(errors::add);
        }
        return errors;
    }

    static KarafNode node(int number) {
        return CLUSTER.node(number);
    }

    static List<KarafNode> all() {
        return CLUSTER.nodes();
    }

    /** Returns once the nodes are back in the cluster, with the probe ready. */
    static void restart(int... numbers) {
        List<KarafNode> nodes =
                IntStream.of(numbers).mapToObj(SharedNodes::node).toList();
        if (!nodes.isEmpty()) {
            CLUSTER.start(nodes);
        }
        nodes.forEach(node -> eventually().ignoreExceptions().untilAsserted(() -> node.exec("probe:reset")));
    }

    /** Starts a node's JVM, and waits for nothing. */
    static void boot(int number) {
        CLUSTER.boot(List.of(node(number)));
    }

    /**
     * Changes a setting in its file, and waits until the node has read it. {@code config:property-set} writes the file in
     * place, where File Install can find it empty.
     */
    static void configure(KarafNode node, String pid, String key, Object value) throws IOException {
        node.set(pid, key, value);
        eventually()
                .untilAsserted(() -> assertThat(node.exec("config:property-get -p " + pid + " " + key))
                        .isEqualToIgnoringNewLines(value.toString()));
    }

    static JsonNode shard(int node) {
        return node(node).json("belfry:shards --json").required(0);
    }

    static int leader() {
        return eventually()
                .until(
                        () -> all().stream()
                                .filter(node -> node.isRunning()
                                        && shard(node.number())
                                                .path("leader")
                                                .asText()
                                                .equals(node.name()))
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow()
                .number();
    }

    /** Kills all three at once. */
    static void killAll() {
        all().stream()
                .map(node -> CompletableFuture.runAsync(node::kill, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    static void signal(String name, int node) throws IOException {
        Process kill = new ProcessBuilder(
                        "bash", "-c", "kill " + name + " " + node(node).pid())
                .start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    static Path probeJar() {
        return CHECKOUT.resolve("itests/probe/target/belfry-itests-probe.jar");
    }

    /** A generous limit: it only ends a test that has failed. */
    static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(200));
    }

    /** Publishes the numbers from {@code from}, at most once, through the Java API. */
    static void publish(int node, int from, int count) {
        node(node).exec("probe:publish " + from + " " + count);
    }

    static List<Integer> numbers(int from, int count) {
        return IntStream.range(from, from + count).boxed().toList();
    }

    /** The sum of a counter over the three nodes. */
    static long total(String counter) {
        return all().stream()
                .mapToLong(node ->
                        node.json("belfry:stats --json").required(counter).asLong())
                .sum();
    }

    /** The copies that some nodes have dropped, for any reason. */
    static long dropped(List<KarafNode> nodes) {
        return nodes.stream()
                .flatMap(node -> node.json("belfry:stats --json").propertyStream())
                .filter(counter -> counter.getKey().startsWith("dropped."))
                .mapToLong(counter -> counter.getValue().asLong())
                .sum();
    }

    /** Waits until no node holds an event, so that a test can also tell what did not arrive. */
    static void settle() {
        eventually().until(() -> total("unconfirmed") + total("queued") + total("unconfirmed") == 0);
    }

    static void awaitUnreachable(int viewer, int member) {
        eventually()
                .until(() -> node(viewer)
                        .json("belfry:members --json")
                        .valueStream()
                        .noneMatch(row ->
                                row.path("name").asText().equals(node(member).name())
                                        && row.path("reachable").asBoolean()));
    }
}
