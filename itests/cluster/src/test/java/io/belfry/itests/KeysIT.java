package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three hosts, each with one node, secured as docs/how-to/keys.md says. */
@Tag("long")
class KeysIT {
    private static final String FIRST = Namespaces.addressOf(1);

    @AutoClose
    private final NamespaceHosts hosts = new NamespaceHosts();

    private final List<String> said = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"akka", "hazelcast"})
    void keysFromTheConsoleOpenTheNetworkToMembersOnlyAndAreRotatedWhileTheClusterRuns(String provider)
            throws IOException {
        hosts.start(provider, "");
        hosts.awaitText(1, "belfry:members", "not a loopback address", "belfry:keys-create");
        hosts.awaitText(1, "belfry:shards", "not a loopback address");
        assertThat(hosts.network.runOn(1, "ss", "-Hltn")).contains("127.0.0.1").doesNotContain(FIRST, "*:255");

        hosts.exec(1, "belfry:keys-create '" + keys() + "'");
        secure(1, provider);
        secure(2, provider);
        hosts.configure(3, "insecure.network = true");
        hosts.awaitText(1, "belfry:members", "node-3", "is refused: it has no keys");
        hosts.awaitView(1, 2);
        hosts.awaitView(3, 1);
        hosts.awaitText(3, "belfry:shards", "has no data yet");

        secure(3, provider);
        NamespaceHosts.ALL.forEach(host -> hosts.awaitView(host, 3));
        hosts.awaitShard();
        hosts.exec(3, "belfry:subscribe --policy all --out '" + hosts.folder().resolve("heard") + "' step");
        carriesEventsAndCommits(1, "secured");
        serveHttps();
        postOverHttps("posted");
        assertThatThrownBy(() -> curl("https://" + FIRST + ":8443/belfry/events?type=step"))
                .hasMessageContaining("curl: (60)");

        String signer = hosts.json(1, "belfry:keys --json").required("signer").asText();
        for (String step : List.of("trust", "switch", "drop")) {
            hosts.exec(1, "belfry:keys-rotate '" + keys() + "' " + step);
            for (int host : NamespaceHosts.ALL) {
                rotate(host);
                carriesEventsAndCommits(host, step + "-" + host);
            }
            if (step.equals("switch")) {
                hosts.exec(1, "bundle:restart org.ops4j.pax.web.pax-web-jetty");
            }
        }
        postOverHttps("rotated");

        for (int host : NamespaceHosts.ALL) {
            assertThat(hosts.exec(host, "belfry:keys --json"))
                    .contains("\"secured\":true", "\"problems\":[]")
                    .doesNotContain(signer);
        }
        assertThat(Pattern.compile("\"word\":\"([^\"]+)")
                        .matcher(Files.readString(hosts.folder().resolve("heard")))
                        .results()
                        .map(word -> word.group(1)))
                .containsExactlyElementsOf(said);
    }

    private void secure(int host, String provider) throws IOException {
        copyKeys(host);
        hosts.configure(
                host, "keys = etc/belfry-keys" + (provider.equals("hazelcast") ? "\ninsecure.network = true" : ""));
    }

    /** The log tells that the node has left and is back, which a look at the members could miss. */
    private void rotate(int host) throws IOException {
        long before = openings(host);
        long start = System.nanoTime();
        copyKeys(host);
        eventually().until(() -> openings(host) > before);
        hosts.awaitView(host, 3);
        System.out.printf(
                "node-%d is back with new keys after %d ms.%n", host, (System.nanoTime() - start) / 1_000_000);
    }

    private long openings(int host) throws IOException {
        return Files.readAllLines(hosts.base(host).resolve("data/log/karaf.log")).stream()
                .filter(line -> line.contains("Member node-" + host + " is on "))
                .count();
    }

    private void copyKeys(int host) throws IOException {
        Path target = Files.createDirectories(hosts.base(host).resolve("etc/belfry-keys"));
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
        hosts.publish(host, word);
        said.add(word);
        hosts.exec(host, "belfry:data-put config /word '\"" + word + "\"'");
        assertThat(hosts.exec(host % 3 + 1, "belfry:data-get config /word")).contains(word);
    }

    /** With the manual's own lines, in place of those that have their keys. */
    private void serveHttps() throws IOException {
        List<String> recipe = Pattern.compile("(?m)^    (org\\.(ops4j\\.pax\\.web|osgi\\.service\\.http)\\..*)$")
                .matcher(Files.readString(SharedNodes.CHECKOUT.resolve("docs/how-to/install.md")))
                .results()
                .map(line -> line.group(1).replace("10.0.0.1", FIRST))
                .toList();
        Path file = hosts.base(1).resolve("etc/org.ops4j.pax.web.cfg");
        Stream<String> kept = Files.readAllLines(file).stream()
                .filter(line ->
                        recipe.stream().noneMatch(own -> line.startsWith(own.substring(0, own.indexOf(' ') + 1))));
        Files.write(file, Stream.concat(kept, recipe.stream()).toList());
    }

    private void postOverHttps(String word) throws IOException {
        Properties cluster = new Properties();
        try (Reader in = Files.newBufferedReader(hosts.folder().resolve("host-1/belfry-cluster.properties"))) {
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
        hosts.network.runOn(2, Stream.concat(fixed, Stream.of(arguments)).toArray(String[]::new));
    }

    private Path keys() {
        return hosts.folder().resolve("keys");
    }
}
