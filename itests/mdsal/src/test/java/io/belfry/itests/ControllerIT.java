package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.StockControllers.CHECKOUT;
import static io.belfry.itests.StockControllers.onEach;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.odl.Restconf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Three whole OpenDaylight controllers that have never had Belfry, and get it as the manual says. */
@Tag("long")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ControllerIT {
    private static final Path FOLDER = StockControllers.APPLICATION.resolveSibling("whole-controllers");
    private static final LocalCluster CLUSTER = new LocalCluster(FOLDER, List.of());
    private static final String PACKET = "packet-processing:packet-received";

    private static String peeked;

    @BeforeAll
    static void followTheManual() throws Exception {
        CLUSTER.wipe();
        run(CHECKOUT.resolve("bin/odl").toString(), "up", "--without-belfry");
        KarafNode first = CLUSTER.node(1);
        String page = Files.readString(StockControllers.MANUAL).replace("/path/to/belfry", CHECKOUT.toString());
        String steps = page.substring(page.indexOf("## Installing the bridge"), page.indexOf("## Members"));

        for (String step : steps.split("\n(?=    [a-z]+:|```sh)", -1)) {
            String command = step.lines().findFirst().orElseThrow().strip();
            if (command.equals("```sh")) {
                eventually()
                        .until(() -> first.exec("belfry:topic-peek --no-format nodes")
                                .contains("synced"));
                run(
                        "sh",
                        "-c",
                        step.split("```", -1)[1]
                                .substring(2)
                                .replace("admin:admin", "admin:" + first.http().password())
                                .replace(
                                        "http://127.0.0.1:8181",
                                        first.http().endpoint().toString()));
            } else if (command.equals("belfry:members")) {
                eventually()
                        .until(() -> first.exec(command)
                                        .lines()
                                        .filter(line -> line.matches("node-[23] +. reachable .*"))
                                        .count()
                                == 2);
            } else if (command.startsWith("belfry:topic-peek")) {
                peeked = eventually().until(() -> first.exec(command), text -> text.contains("r1"));
            } else if (command.startsWith("belfry:")) {
                first.exec(command);
            } else if (!command.startsWith("#")) {
                onEach(CLUSTER.nodes(), node -> node.exec(command));
            }
        }
    }

    @AfterAll
    static void stop() {
        CLUSTER.abandon();
    }

    @Test
    @Order(1) // OpenDaylight's AAA does not always outlive the models that the other test installs.
    void theWriteIsInTheTopicOnceAndTheControllersLoginOpensTheRoutes() {
        assertThat(peeked).containsOnlyOnce("created").contains("gap", "synced", "topology=lab/node=r1");
        assertThat(CLUSTER.nodes())
                .allSatisfy(node -> eventually().until(() -> new Restconf(node).status("/belfry/health") == 200));
    }

    @Test
    @Order(2)
    void whileAaaDoesNotRunAMemberIsNotReadyAndDoesNotCallItsLoginsWrong() {
        KarafNode node = CLUSTER.node(2);
        var http = new Restconf(node);

        node.exec("bundle:stop io.belfry.aaa");
        List<Integer> without = List.of(http.status("/belfry/ready"), http.status("/belfry/status.json"));
        node.exec("bundle:start io.belfry.aaa");

        assertThat(without).containsOnly(503);
        eventually().until(() -> http.status("/belfry/ready") == 200 && http.status("/belfry/status.json") == 200);
    }

    @Test
    void anUnchangedBindingAwareApplicationHearsAnotherControllersNotifications() throws IOException {
        String bundles;
        try (Stream<Path> models = Files.list(StockControllers.LATE_MODEL.getParent())) {
            bundles = Stream.concat(
                            models.filter(jar -> jar.getFileName().toString().matches("model-.*|open.*")),
                            Stream.of(StockControllers.APPLICATION))
                    .map(jar -> quote(jar.toUri()))
                    .collect(Collectors.joining(" "));
        }
        onEach(CLUSTER.nodes(), node -> {
            node.exec("bundle:install --start " + bundles
                    + "; config:property-set -p io.belfry.mdsal rule.packets.types " + PACKET);
            // MD-SAL restarts the application when it has taken up the models, and its listener with it.
            eventually().until(() -> {
                if (!stateOf(node, "in").equals("active")) {
                    node.exec("odl:app reset; odl:app listen packet");
                }
                return await().atMost(Duration.ofSeconds(10)).until(() -> stateOf(node, "in"), "active"::equals)
                        != null;
            });
        });
        eventually().until(() -> stateOf(CLUSTER.node(1), "out").equals("active"));

        CLUSTER.node(1).exec("odl:app publish packet 0 100");

        List<String> all = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        CLUSTER.nodes()
                .forEach(node -> eventually()
                        .untilAsserted(() ->
                                assertThat(node.exec("odl:app heard").lines()).containsExactlyElementsOf(all)));
    }

    private static String stateOf(KarafNode node, String direction) {
        return node.json("belfry:mdsal --json")
                .required("types")
                .valueStream()
                .filter(row -> row.path("type").asText().equals(PACKET))
                .map(row -> row.path(direction).asText())
                .collect(Collectors.joining());
    }

    private static void run(String... command) throws Exception {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("BELFRY_CLUSTER_DIR", FOLDER.toString());
        builder.environment().put("BELFRY_BASE_PORT", "26200");
        builder.environment().put("BELFRY_JAVA_OPTS", LocalCluster.SHORT_LIVED);
        builder.environment().put("BELFRY_NO_BUILD", "1");
        Process process = builder.start();
        String output = process.inputReader().lines().collect(Collectors.joining("\n"));
        assertThat(process.waitFor()).as(output).isZero();
    }

    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions();
    }
}
