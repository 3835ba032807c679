package io.belfry.itests;

import static io.belfry.itests.Nodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three hosts, each with one node, set up as docs/install.md says. */
@Tag("long")
class PartitionIT {
    private static final List<Integer> HOSTS = List.of(1, 2, 3);

    private final Namespaces network = new Namespaces();
    private final List<Integer> started = new ArrayList<>();
    private Path folder;

    @AfterEach
    void stopNodes() {
        try (network) {
            started.forEach(host -> cluster(host, "down"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"akka", "hazelcast"})
    void bothSidesOfAPartitionGoOnAndAreOneClusterAgainWithEverySubscription(String provider) throws IOException {
        assumeTrue(network.open(), "Making network namespaces needs root and iproute2.");
        folder = Files.createTempDirectory(Nodes.FOLDER.getParent(), "partition-" + provider);
        network.connect(3);
        HOSTS.forEach(host -> start(host, provider));
        HOSTS.forEach(host -> awaitView(host, 3));
        HOSTS.forEach(this::subscribe);

        for (int alone : List.of(1, 3)) {
            network.cutOff(alone);
            HOSTS.forEach(host -> awaitView(host, host == alone ? 1 : 2));
            eventually()
                    .during(Duration.ofSeconds(20))
                    .until(() -> json(alone, "belfry:subscriptions --json").size() == 1);
            HOSTS.forEach(host -> publish(host, "apart-" + alone));

            network.reconnect(alone);
            long start = System.nanoTime();
            HOSTS.forEach(host -> awaitView(host, 3));
            Duration taken = Duration.ofNanos(System.nanoTime() - start);
            System.out.printf("Whole on %s %d ms after node-%d was cut off.%n", provider, taken.toMillis(), alone);
            HOSTS.forEach(host -> publish(host, "whole-" + alone));

            assertThat(taken).isLessThan(HealingIT.WHOLE_AGAIN);
            for (int host : HOSTS) {
                List<String> heard = Files.readAllLines(out(host));
                assertThat(heard)
                        .filteredOn(line -> line.contains("apart-" + alone))
                        .hasSize(host == alone ? 1 : 2);
                assertThat(heard)
                        .filteredOn(line -> line.contains("whole-" + alone))
                        .hasSize(3);
            }
        }
    }

    private void start(int host, String provider) {
        String members = HOSTS.stream()
                .map(each -> "node-" + each + "=" + Namespaces.addressOf(each) + ":2550")
                .collect(Collectors.joining(","));
        started.add(host);
        cluster(host, "up", "--nodes", "1", "--provider", provider);
        exec(
                host,
                String.join(
                        "; ",
                        "config:edit io.belfry",
                        "config:property-set member.name node-" + host,
                        "config:property-set members '" + members + "'",
                        "config:property-set insecure.network true",
                        "config:property-set member.grace.millis 10000",
                        "config:update"));
    }

    private void subscribe(int host) {
        exec(host, "belfry:subscribe --group g --policy all --out '" + out(host) + "' step");
    }

    private void publish(int host, String word) {
        exec(host, "belfry:publish --guarantee at-least-once step '{\"word\":\"" + word + "\"}'");
    }

    /** A member counts as reachable only once its subscriptions are known. */
    private void awaitView(int host, int reachable) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(json(host, "belfry:members --json").findValuesAsText("reachable"))
                                .filteredOn("true"::equals)
                                .hasSize(reachable));
    }

    private Path out(int host) {
        return folder.resolve("heard-" + host);
    }

    private JsonNode json(int host, String command) throws IOException {
        return new ObjectMapper().readTree(exec(host, command));
    }

    private String exec(int host, String command) {
        return cluster(host, "exec", "1", command);
    }

    private String cluster(int host, String... arguments) {
        Stream<String> tool = Stream.of(
                "env",
                "BELFRY_CLUSTER_DIR=" + folder.resolve("host-" + host),
                "JAVA_HOME=" + System.getProperty("java.home"),
                Nodes.CHECKOUT.resolve("bin/cluster").toString());
        return network.runOn(host, Stream.concat(tool, Stream.of(arguments)).toArray(String[]::new));
    }
}
