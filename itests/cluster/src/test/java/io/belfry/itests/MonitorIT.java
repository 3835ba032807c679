package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.testkit.internal.contract.ServerPorts.freePort;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.cluster.HttpAccess;
import io.belfry.cluster.Port;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** What an operator sees of real nodes: on the console, in Chromium, and through Prometheus's own checker. */
@Tag("ci")
@ExtendWith(SharedNodes.class)
class MonitorIT {
    private static final String MARKUP = "console<img src=x onerror=alert(1)>\"&amp;";

    private static Path promtool;
    private static StatusPage page;

    @TempDir
    Path folder;

    @BeforeAll
    static void openBrowser() {
        promtool = Installed.onPath("promtool");
        page = new StatusPage(Installed.onPath("chromium"), Installed.onPath("chromedriver"));
    }

    @AfterAll
    static void closeBrowser() {
        if (page != null) {
            page.close();
        }
    }

    @Test
    void withAListenerBlockedAndANodeKilledThePageTheMetricsAndHealthEachNameBoth() throws Exception {
        ProbeListener.on(1, "audit", "all");
        ProbeListener.blockedOn(2, "path-repair", "all");
        subscribe(2, MARKUP);
        node(1).exec("belfry:topic-create watched; belfry:consumer-create watched its-auditor");
        String claimer = node(2).exec("belfry:subscribe --out " + quote(folder.resolve("flows"))
                        + " --group console-flows --policy owner:/id flow")
                .strip();
        node(2).exec("belfry:claim " + claimer + " openflow:1 openflow:2");
        page.open(node(1));
        eventually().until(() -> page.text("#verdict").equals("Healthy"));
        assertThat(node(1).exec("belfry:health")).isEqualToIgnoringNewLines("Healthy.");
        eventually()
                .untilAsserted(() ->
                        assertThat(page.text("#owners")).contains("console-flows", claimer + " (2 claims)", "settled"));
        String version = node(3).json("belfry:versions --json")
                .required(2)
                .path("version")
                .asText();
        assertThat(page.texts("#members tbody tr")).hasSize(3).allMatch(row -> row.contains(version));

        eventually().untilAsserted(() -> {
            SharedNodes.publish(1, 0, 5);
            assertThat(page.texts("#drawing .flow title"))
                    .singleElement()
                    .asString()
                    .startsWith("node-1 to node-2: ");
        });
        node(3).kill();

        eventually()
                .untilAsserted(() -> assertThatThrownBy(() -> node(1).exec("belfry:health"))
                        .hasMessageContainingAll("node-3 is unreachable", "path-repair on node-2 has been blocked"));
        eventually().untilAsserted(() -> {
            assertThat(page.text("#troubles")).contains("node-3 is unreachable", "path-repair on node-2");
            assertThat(page.text("#drawing .member.bad")).contains("node-3", "unreachable");
            assertThat(page.texts("#groups tbody").get(0)).contains("path-repair", "blocked on node-2");
            assertThat(page.texts("#topics tbody th")).containsSequence("watched", "its-auditor");
        });
        assertThat(get(1, "metrics").body())
                .contains(
                        "belfry_peer_reachable{member=\"node-1\",peer=\"node-3\"} 0.0",
                        "belfry_trouble{at=\"node-2\",kind=\"blocked\",member=\"node-1\",subject=\"path-repair\"} 1.0");
        String metrics = get(2, "metrics").body();
        assertThat(metrics).containsPattern("belfry_group_blocked_seconds\\{group=\"path-repair\".*} [1-9]");
        assertThat(promtool(Files.writeString(folder.resolve("metrics"), metrics), "check", "metrics"))
                .isEmpty();
        assertThat(Stream.of("health", "ready", "live")
                        .map(route -> get(2, route).statusCode()))
                .containsExactly(503, 200, 200);
        assertThat(page.complaints()).isEmpty();

        node(2).exec("probe:release");
        SharedNodes.restart(3);
        eventually().until(() -> page.text("#verdict").equals("Healthy"));
        node(1).exec("belfry:topic-delete --force watched");
    }

    @Test
    void thePageWorksByKeyboardKeepsItsFocusAndShowsNamesAndPayloadsAsText() {
        subscribe(1, MARKUP, "--filter", quote("{\"payload\":{\"site\":\"north\"}}"));
        ProbeListener.blockedOn(2, "zone", "all");
        page.open(node(1));
        eventually().until(() -> page.texts("#groups .fold").equals(List.of(MARKUP, "zone")));

        tabTo("zone");
        page.press(Keys.ENTER);
        assertThat(page.text("#groups .instance")).contains("node-2");
        SharedNodes.publish(1, 0, 1);
        eventually().until(() -> page.texts("#groups .fold").equals(List.of("zone", MARKUP)));
        assertThat(page.focused()).isEqualTo("zone");

        tabTo("type");
        page.press("door.opened", Keys.TAB, Keys.END, Keys.LEFT, "\"site\":\"<b>south</b>\"", Keys.TAB, Keys.ENTER);
        eventually().until(() -> page.text("#outcome").equals("0 of 2 subscriptions would get it."));
        assertThat(page.text("#verdicts")).contains(MARKUP, "no: filter", "<b>south</b>");
        assertThat(page.texts("main img, #verdicts b")).isEmpty();
        page.click("#explain input");
        page.press("x");
        assertThat(page.texts("#outcome, #verdicts")).containsExactly("", "");

        page.click("#filter");
        page.press("ZON");
        assertThat(page.texts("#groups .fold")).containsExactly("zone");
        assertThat(page.complaints()).isEmpty();
    }

    @Test
    void aClosedGroupShowsTheTotalOfAllItsInstancesAndAConflictAndTheFilterSearchesAllGroups() {
        String listen = "probe:listen %s all " + quote(folder.resolve("heard"));
        node(1).exec(IntStream.range(0, 101)
                .mapToObj(n -> listen.formatted("group-" + n))
                .collect(joining("; ")));
        node(1).exec(String.join("; ", nCopies(21, listen.formatted("many"))));
        ProbeListener.on(2, "many", "round-robin");
        ProbeListener.on(2, "zone", "all");
        SharedNodes.publish(1, 0, 3);
        page.open(node(1));

        eventually().untilAsserted(() -> {
            assertThat(page.text("#groups tbody:first-of-type")).contains("many", "22 instances", "policy conflict");
            assertThat(page.text("#groups tbody:first-of-type [data-heading=Delivered]"))
                    .isEqualTo("66");
        });
        assertThat(page.text("#groups")).contains("And 3 more groups").doesNotContain("zone");

        page.click("#pause");
        page.click("#filter");
        page.press("zone");
        assertThat(page.text("#groups")).isEqualTo("End the pause to search 3 more groups.");
        page.click("#pause");
        eventually().until(() -> page.texts("#groups .fold").equals(List.of("zone")));
        assertThat(page.texts("#groups .note")).isEmpty();
    }

    @Test
    void aDeepTopicComesBeforeAnEmptyOneAndOneThatRejectsSaysSo() {
        node(1).exec("belfry:topic-create --attribute QuotaBytes=1024 page-a; belfry:topic-bind page-a large");
        node(1).exec(
                        "belfry:topic-create --attribute DelaySeconds=900 page-z; belfry:topic-bind page-z probe:numbered");
        try {
            node(1).exec("probe:publish --at-least-once 0 100");
            page.open(node(1));

            eventually().untilAsserted(() -> {
                node(1).exec("belfry:publish large " + quote("{\"text\":\"" + "m".repeat(1024) + "\"}"));
                assertThat(page.texts("#topics tbody tr"))
                        .filteredOn(row -> row.startsWith("page-"))
                        .satisfiesExactly(
                                deep -> assertThat(deep)
                                        .startsWith("page-z")
                                        .contains("100 delayed")
                                        .doesNotContain("rejecting"),
                                full -> assertThat(full).startsWith("page-a").contains("rejecting"));
            });
            assertThat(page.texts("#topics [data-heading=Rejected]")).anyMatch(cell -> cell.matches(".*[1-9]\\d*"));
        } finally {
            node(1).exec("belfry:topic-delete --force page-a; belfry:topic-delete --force page-z");
        }
    }

    @Test
    void thePageFitsANarrowWindowAndFollowsTheColourScheme() {
        subscribe(1, "console-" + "long".repeat(100));
        ProbeListener.on(1, "keyed", "by-key:/" + "long".repeat(25));
        ProbeListener.on(1, "keyed", "by-key:/" + "wide".repeat(25));
        page.open(node(1));
        eventually()
                .until(() -> page.text("#groups").contains("console-longlong")
                        && page.text("#owners").contains("longlong"));
        page.click("#groups .fold[value*=keyed]");
        assertThat(page.text("#groups .instance .badge")).contains("asks for by-key:/widewide");
        String background = "return getComputedStyle(document.body).backgroundColor";

        page.emulate(360, "dark");
        Object dark = page.script(background);
        assertThat(page.tooWide()).isEmpty();

        page.emulate(1280, "light");
        assertThat(page.tooWide()).isEmpty();
        assertThat(page.script(background)).isNotEqualTo(dark);
    }

    @Test
    void theTablesOfShardsAndTopicsFitEveryWindowAndANarrowOneSaysWhoLeadsAndWhoVotes() {
        node(1).exec("belfry:shard-create page; belfry:topic-create --shard page on-page");
        try {
            page.open(node(1));
            eventually().untilAsserted(() -> {
                assertThat(page.texts("#shards tbody tr"))
                        .hasSize(2)
                        .allMatch(row -> row.matches("(?s).*node-1.*node-2.*node-3.*ready.*"));
                assertThat(page.text("#topics")).contains("on-page");
            });

            for (int width : List.of(1280, 1024, 820, 360)) {
                page.emulate(width, "light");
                assertThat(page.tooWide()).as("in a window of %d", width).isEmpty();
            }
            assertThat(page.script("""
                    return [...document.querySelectorAll('#shards tbody tr:last-child td')]
                      .map(cell => getComputedStyle(cell, '::before').content).join()
                    """)).asString().startsWith("\"Leader\",\"Voters\",\"This replica\",\"Topics\"");
        } finally {
            page.emulate(1280, "light");
            node(1).exec("belfry:topic-delete --force on-page; belfry:shard-delete page");
        }
    }

    @Test
    void thePageSaysThatItsNodeIsFrozenAndGoesOnOnceItThaws() throws IOException {
        page.open(node(2));
        eventually().until(() -> page.text("#whose").contains("node-2"));

        SharedNodes.signal("-STOP", 2);
        try {
            eventually().until(() -> page.text("#lost").startsWith("Lost contact with node-2. It does not answer."));
            assertThat(page.text("#verdict")).isEqualTo("No contact");
        } finally {
            SharedNodes.signal("-CONT", 2);
        }

        eventually()
                .until(() -> page.text("#verdict").equals("Healthy")
                        && page.text("#lost").isEmpty());
        assertThat(page.complaints()).allMatch(complaint -> complaint.contains("Failed to load resource"));
    }

    @Test
    void aPausedPageDoesNotHoldOnToALossOfContactThatIsOver() {
        page.open(node(1));
        eventually().until(() -> page.text("#whose").contains("node-1"));
        page.block("*/status.json*");
        try {
            eventually().until(() -> page.text("#verdict").equals("No contact"));
            page.click("#pause");
        } finally {
            page.block();
        }

        eventually().until(() -> page.text("#verdict").equals("Paused"));
        assertThat(page.text("#lost")).isEmpty();
        assertThat(page.complaints()).allMatch(complaint -> complaint.contains("Failed to load resource"));
    }

    @Test
    @Tag("long")
    void aPageThatStandsStillDoesNotBlameItsNode() {
        page.open(node(1));

        assertThat(page.script("""
                const standStill = () => {
                  for (const end = Date.now() + 2100; Date.now() < end;);
                };
                return import(location.origin + '/belfry/assets/node.js').then(({ ask }) => {
                  const answer = ask('live', 2000);
                  standStill();
                  return answer.catch(error => error.message);
                });
                """)).isEqualTo("live\n");
    }

    @Test
    void thePageAndExplainWorkOverTls() throws IOException {
        String web = "org.ops4j.pax.web";
        node(3).exec("belfry:keys-create " + quote(folder.resolve("keys")) + " node-3=127.0.0.1");
        Path keys = folder.resolve("keys/members/node-3");
        String password = Files.readString(keys.resolve("https.password")).strip();
        int port = freePort();
        node(3).set(web, web + ".ssl.keystore", keys.resolve("https.p12"));
        node(3).set(web, web + ".ssl.keystore.type", "PKCS12");
        node(3).set(web, web + ".ssl.keystore.password", password);
        node(3).set(web, web + ".ssl.key.password", password);
        node(3).set(web, "org.osgi.service.http.port.secure", port);
        node(3).set(web, "org.osgi.service.http.secure.enabled", true);
        try {
            eventually().ignoreExceptions().until(() -> {
                page.open(node(3), URI.create("https://127.0.0.1:" + port + "/belfry/status"));
                return page.text("h1").equals("Belfry");
            });
            eventually().until(() -> page.text("#verdict").equals("Healthy"));
            page.click("#explain input");
            page.press("door.opened", Keys.ENTER);
            eventually().until(() -> page.text("#outcome").equals("0 of 0 subscriptions would get it."));
            assertThat(page.complaints()).allMatch(complaint -> complaint.contains("Failed to load resource"));
        } finally {
            page.open(node(1));
            node(3).set(web, "org.osgi.service.http.secure.enabled", false);
            eventually()
                    .ignoreExceptions()
                    .until(() -> !Port.isTaken(port) && get(3, "live").statusCode() == 200);
        }
    }

    @Test
    void promtoolAcceptsTheDistributionsRulesAndEachFiresWhenItShould() throws IOException {
        Path rules = Files.copy(
                SharedNodes.CHECKOUT.resolve("karaf-distribution/target/assembly/prometheus/belfry-alerts.yml"),
                folder.resolve("belfry-alerts.yml"));
        Path cases = Files.copy(
                SharedNodes.CHECKOUT.resolve("itests/cluster/src/test/resources/alert-cases.yml"),
                folder.resolve("cases.yml"));

        assertThat(promtool(rules, "check", "rules", rules.toString())).contains("SUCCESS");
        assertThat(promtool(cases, "test", "rules", cases.toString())).contains("SUCCESS");
        assertThat(Files.readAllLines(rules))
                .filteredOn(line -> line.contains("- alert: "))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(cases).content().contains(line.replaceFirst(".*alert:", "alertname:")));
    }

    private void subscribe(int node, String group, String... options) {
        node(node)
                .exec("belfry:subscribe --policy all --out " + quote(folder.resolve("heard")) + " --group "
                        + quote(group) + " " + String.join(" ", options) + " door.opened");
    }

    private static void tabTo(String control) {
        for (int left = 20; left > 0 && !page.focused().equals(control); left--) {
            page.press(Keys.TAB);
        }
        assertThat(page.focused()).isEqualTo(control);
    }

    /** Gives what it printed, and fails unless it accepted. */
    private static String promtool(Path input, String... arguments) throws IOException {
        var command = Stream.concat(Stream.of(promtool.toString()), Stream.of(arguments));
        Programs.Outcome outcome = Programs.run(new ProcessBuilder(command.toList()).redirectInput(input.toFile()));
        assertThat(outcome.exit()).as("%s", outcome).isZero();
        return outcome.out() + outcome.err();
    }

    private static HttpResponse<String> get(int node, String route) {
        HttpAccess http = node(node).http();
        String login = Base64.getEncoder().encodeToString((http.user() + ":" + http.password()).getBytes(UTF_8));
        var request = HttpRequest.newBuilder(http.endpoint().resolve("/belfry/" + route))
                .header("Authorization", "Basic " + login);
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
