package io.belfry.itests;

import static io.belfry.itests.Nodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.Namespaces;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three hosts, each with one node, secured as docs/security.md says. */
@Tag("long")
class KeysIT {
    private static final List<Integer> HOSTS = List.of(1, 2, 3);
    private static final String FIRST = Namespaces.addressOf(1);

    private final Namespaces network = new Namespaces();
    private final List<Integer> started = new ArrayList<>();
    private final List<String> said = new ArrayList<>();
    private Path folder;

    @AfterEach
    void stopNodes() {
        try (network) {
            started.parallelStream().forEach(host -> cluster(host, "down"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"akka", "hazelcast"})
    void keysFromTheConsoleOpenTheNetworkToMembersOnlyAndAreRotatedWhileTheClusterRuns(String provider)
            throws IOException {
        assumeTrue(network.open(), "Making network namespaces needs root and iproute2.");
        folder = Files.createTempDirectory(Nodes.FOLDER.getParent(), "keys-" + provider);
        network.connect(3);
        for (int host : HOSTS) {
            start(host, provider);
        }
        awaitText(1, "belfry:members", "not a loopback address", "belfry:keys-create");
        awaitText(1, "belfry:shards", "not a loopback address");
        assertThat(network.runOn(1, "ss", "-Hltn")).contains("127.0.0.1").doesNotContain(FIRST, "*:255");

        exec(1, "belfry:keys-create '" + keys() + "'");
        secure(1);
        secure(2);
        configure(3, "insecure.network = true");
        awaitText(1, "belfry:members", "node-3", "is refused: it has no keys");
        awaitView(1, 2);
        awaitView(3, 1);
        awaitText(3, "belfry:shards", "has no data yet");

        secure(3);
        HOSTS.forEach(host -> awaitView(host, 3));
        exec(3, "belfry:subscribe --policy all --out '" + folder.resolve("heard") + "' step");
        carriesEventsAndCommits(1, "secured");
        serveHttps();
        postOverHttps("posted");
        assertThatThrownBy(() -> curl("https://" + FIRST + ":8443/belfry/events?type=step"))
                .hasMessageContaining("curl: (60)");

        String signer = json(1, "belfry:keys --json").required("signer").asText();
        for (String step : List.of("trust", "switch", "drop")) {
            exec(1, "belfry:keys-rotate '" + keys() + "' " + step);
            for (int host : HOSTS) {
                rotate(host);
                carriesEventsAndCommits(host, step + "-" + host);
            }
            if (step.equals("switch")) {
                exec(1, "bundle:restart org.ops4j.pax.web.pax-web-jetty");
            }
        }
        postOverHttps("rotated");

        for (int host : HOSTS) {
            assertThat(exec(host, "belfry:keys --json"))
                    .contains("\"secured\":true", "\"problems\":[]")
                    .doesNotContain(signer);
        }
        assertThat(Pattern.compile("\"word\":\"([^\"]+)")
                        .matcher(Files.readString(folder.resolve("heard")))
                        .results()
                        .map(word -> word.group(1)))
                .containsExactlyElementsOf(said);
    }

    private void start(int host, String provider) throws IOException {
        started.add(host);
        cluster(host, "up", "--nodes", "1", "--provider", provider);
        configure(host, "");
    }

    /** By a move: under load, File Install can read the file while config:update is writing it, and empty the settings. */
    private void configure(int host, String further) throws IOException {
        String members = HOSTS.stream()
                .map(each -> "node-" + each + "=" + Namespaces.addressOf(each) + ":2550")
                .collect(Collectors.joining(","));
        Path draft = Files.writeString(
                base(host).resolve("settings"),
                "member.name = node-" + host + "\nmembers = " + members + "\n" + further + "\n");
        Files.move(draft, base(host).resolve("etc/io.belfry.cfg"), StandardCopyOption.ATOMIC_MOVE);
    }

    private void secure(int host) throws IOException {
        copyKeys(host);
        configure(host, "keys = etc/belfry-keys");
    }

    /** The log tells that the node has left and is back, which a look at the members could miss. */
    private void rotate(int host) throws IOException {
        long before = openings(host);
        long start = System.nanoTime();
        copyKeys(host);
        eventually().until(() -> openings(host) > before);
        awaitView(host, 3);
        System.out.printf(
                "node-%d is back with new keys after %d ms.%n", host, (System.nanoTime() - start) / 1_000_000);
    }

    private long openings(int host) throws IOException {
        return Files.readAllLines(base(host).resolve("data/log/karaf.log")).stream()
                .filter(line -> line.contains("Member node-" + host + " is on "))
                .count();
    }

    private void copyKeys(int host) throws IOException {
        Path target = Files.createDirectories(base(host).resolve("etc/belfry-keys"));
        try (Stream<Path> files = Files.list(keys().resolve("members/node-" + host))) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        target.resolve(file.getFileName()),
                        StandardCopyOption.REPLACE_EXISTING,
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    private void carriesEventsAndCommits(int host, String word) {
        exec(host, "belfry:publish --guarantee at-least-once step '{\"word\":\"" + word + "\"}'");
        said.add(word);
        exec(host, "belfry:data-put config /word '\"" + word + "\"'");
        assertThat(exec(host % 3 + 1, "belfry:data-get config /word")).contains(word);
    }

    /** With the manual's own lines, in place of those that have their keys. */
    private void serveHttps() throws IOException {
        List<String> recipe = Pattern.compile("(?m)^    (org\\.(ops4j\\.pax\\.web|osgi\\.service\\.http)\\..*)$")
                .matcher(Files.readString(Nodes.CHECKOUT.resolve("docs/install.md")))
                .results()
                .map(line -> line.group(1).replace("10.0.0.1", FIRST))
                .toList();
        Path file = base(1).resolve("etc/org.ops4j.pax.web.cfg");
        Stream<String> kept = Files.readAllLines(file).stream()
                .filter(line ->
                        recipe.stream().noneMatch(own -> line.startsWith(own.substring(0, own.indexOf(' ') + 1))));
        Files.write(file, Stream.concat(kept, recipe.stream()).toList());
    }

    private void postOverHttps(String word) throws IOException {
        Properties cluster = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve("host-1/belfry-cluster.properties"))) {
            cluster.load(in);
        }
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> curl(
                        "--cacert",
                        keys().resolve("trust.pem").toString(),
                        "--user",
                        "belfry:" + cluster.getProperty("password"),
                        "--json",
                        "{\"word\":\"" + word + "\"}",
                        "https://" + FIRST + ":8443/belfry/events?type=step&guarantee=at-least-once"));
        said.add(word);
    }

    private void curl(String... arguments) {
        Stream<String> fixed = Stream.of("curl", "-q", "-sS", "--fail-with-body", "--noproxy", "*", "--max-time", "60");
        network.runOn(2, Stream.concat(fixed, Stream.of(arguments)).toArray(String[]::new));
    }

    private void awaitText(int host, String command, String... fragments) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(exec(host, command)).contains(fragments));
    }

    private void awaitView(int host, int reachable) {
        eventually()
                .ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(json(host, "belfry:members --json").findValuesAsText("reachable"))
                                .filteredOn("true"::equals)
                                .hasSize(reachable));
    }

    private Path keys() {
        return folder.resolve("keys");
    }

    private Path base(int host) {
        return folder.resolve("host-" + host).resolve("node-1");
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
