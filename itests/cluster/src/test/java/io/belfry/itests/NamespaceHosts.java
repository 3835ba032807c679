package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Three hosts in network namespaces, each with one node that lists them all. */
final class NamespaceHosts implements AutoCloseable {
    static final List<Integer> ALL = List.of(1, 2, 3);

    final Namespaces network = new Namespaces();

    private final List<Integer> started = new ArrayList<>();
    private Path folder;

    /** Skips the test where namespaces cannot be made. */
    void start(String provider, String furtherSettings) throws IOException {
        assumeTrue(network.open(), "Making network namespaces needs root and iproute2.");
        folder = Files.createTempDirectory(SharedNodes.FOLDER.getParent(), "hosts-" + provider);
        network.connect(ALL.size());
        for (int host : ALL) {
            started.add(host);
            cluster(host, "up", "--nodes", "1", "--provider", provider);
            configure(host, furtherSettings);
        }
    }

    Path folder() {
        return folder;
    }

    /** The base folder of a host's Karaf. */
    Path base(int host) {
        return folder.resolve("host-" + host).resolve("node-1");
    }

    /** By a move: under load, File Install can read the file while config:update is writing it, and empty the settings. */
    void configure(int host, String further) throws IOException {
        String members = ALL.stream()
                .map(each -> "node-" + each + "=" + Namespaces.addressOf(each) + ":2550")
                .collect(Collectors.joining(","));
        Path draft = Files.writeString(
                base(host).resolve("settings"),
                "member.name = node-" + host + "\nmembers = " + members + "\n" + further + "\n");
        Files.move(draft, base(host).resolve("etc/io.belfry.cfg"), StandardCopyOption.ATOMIC_MOVE);
    }

    String exec(int host, String command) {
        return cluster(host, "exec", "1", command);
    }

    JsonNode json(int host, String command) throws IOException {
        return new ObjectMapper().readTree(exec(host, command));
    }

    /** Publishes an event of the type {@code step}, and waits for its receipt. */
    void publish(int host, String word) {
        exec(host, "belfry:publish --guarantee at-least-once step '{\"word\":\"" + word + "\"}'");
    }

    void awaitText(int host, String command, String... fragments) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(exec(host, command)).contains(fragments));
    }

    /** A member counts as reachable only once its subscriptions are known. */
    void awaitView(int host, int reachable) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(json(host, "belfry:members --json").findValuesAsText("reachable"))
                                .filteredOn("true"::equals)
                                .hasSize(reachable));
    }

    /** Until then the members lack the topics' bindings, and confirm no event. */
    void awaitShard() {
        for (int host : ALL) {
            awaitText(host, "belfry:shards --json", "\"ready\":true");
        }
    }

    @Override
    public void close() {
        try (network) {
            started.parallelStream().forEach(host -> cluster(host, "down"));
        }
    }

    private String cluster(int host, String... arguments) {
        Stream<String> tool = Stream.of(
                "env",
                "BELFRY_CLUSTER_DIR=" + folder.resolve("host-" + host),
                "JAVA_HOME=" + System.getProperty("java.home"),
                SharedNodes.CHECKOUT.resolve("bin/cluster").toString());
        return network.runOn(host, Stream.concat(tool, Stream.of(arguments)).toArray(String[]::new));
    }
}
