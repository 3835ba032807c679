package io.belfry.monitor.web;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.admin.Counter;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.storage.StorageCluster;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest extends MonitorFixture {
    @Test
    void probesNeedNoLoginAndSayOneWord() {
        assertThat(List.of(probe("live"), probe("ready"))).containsExactly("200 live\n", "200 ready\n");
        assertThat(send("HEAD", "/belfry/ready", null, "").statusCode()).isEqualTo(200);

        brokerRuns = false;

        assertThat(List.of(probe("live"), probe("ready"))).containsExactly("503 not live\n", "503 not ready\n");
        assertThat(List.of(get("/belfry/health"), get("/belfry/metrics"), get("/belfry/status.json")))
                .map(RoutesTest::text)
                .allMatch(answer -> answer.startsWith("503") && answer.contains("broker is not running"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"health", "metrics", "status", "status.json", "assets/status.js", "assets/belfry-alerts.yml"})
    void allElseNeedsALoginAndOnlyReads(String route) {
        String path = "/belfry/" + route;

        assertThat(send("GET", path, null, "").statusCode()).isEqualTo(401);
        assertThat(send("GET", path, "guest:wrong", "").statusCode()).isEqualTo(401);
        assertThat(send("POST", path, ADMIN, "{}").statusCode()).isEqualTo(405);
        assertThat(get(path).statusCode()).isEqualTo(200);
    }

    @Test
    void whatTheConsoleKeepsFromAViewerTheRoutesDoToo() {
        rules.put("topics", "admin");

        assertThat(List.of(get("/belfry/metrics"), get("/belfry/status.json")))
                .map(RoutesTest::text)
                .allMatch(answer -> answer.startsWith("403") && answer.contains("belfry:topics"));
        assertThat(send("POST", "/belfry/explain?type=t", VIEWER, "{}").statusCode())
                .isEqualTo(403);
    }

    @Test
    void theRoleForMetricsOpensThoseAndNoOtherFigures() {
        String scraper = "prometheus:scrape";

        assertThat(send("GET", "/belfry/metrics", scraper, "").body()).contains("belfry_memory_budget_bytes{");
        assertThat(List.of(
                        send("GET", "/belfry/status.json", scraper, ""),
                        send("GET", "/belfry/health", scraper, ""),
                        send("POST", "/belfry/explain?type=t", scraper, "{}")))
                .allMatch(answer -> answer.statusCode() == 403);
    }

    @Test
    void anotherSiteMayLinkToThePageButNotReadOrExplain() {
        String[] foreign = {"Sec-Fetch-Site", "cross-site"};

        assertThat(send("GET", "/belfry/status", ADMIN, "", foreign).statusCode())
                .isEqualTo(200);
        assertThat(send("GET", "/belfry/status.json", ADMIN, "", foreign).statusCode())
                .isEqualTo(403);
        assertThat(send("POST", "/belfry/explain?type=t", ADMIN, "{}", foreign).statusCode())
                .isEqualTo(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/", "/none.js", "/Assets.class", "/status.html", "/sub/status.js"})
    void onlyThePagesOwnFilesAreServed(String rest) {
        assertThat(get("/belfry/assets" + rest).statusCode()).isEqualTo(404);
    }

    @Test
    void thePageMayLoadNothingFromElsewhere() {
        assertThat(get("/belfry/status").headers().firstValue("Content-Security-Policy"))
                .get()
                .asString()
                .startsWith("default-src 'none'; script-src 'self';")
                .doesNotContain("unsafe", "*", "http");
    }

    @Test
    void aFailingPusherFailsTheHealthRouteAndComesFirstWithoutItsEndpoint() {
        join(cluster.topics(1).create("another", Map.of()));
        failToPush();

        assertThat(text(get("/belfry/health")))
                .startsWith("503 {\"healthy\":false,\"troubles\":[{\"kind\":\"push\",\"subject\":\"hook\"")
                .contains("Connection refused");
        assertThat(get("/belfry/status.json").body())
                .contains("\"topics\":[{\"name\":\"hook\",\"troubled\":true")
                .doesNotContain("hidden");
        assertThat(probe("ready")).startsWith("200");
    }

    @Test
    void ofTooManyGroupsThePageGetsThoseThatDropFirstAndHowManyThereAre() {
        IntStream.range(0, 120).forEach(n -> listen("a" + n, event -> {}));
        listen("z", event -> {
            throw new IllegalStateException("planted");
        });
        publish();

        eventually()
                .untilAsserted(() -> assertThat(get("/belfry/status.json").body())
                        .contains("\"groups\":[{\"name\":\"z\"", "\"groupsTotal\":121"));
        assertThat(Pattern.compile("instancesTotal")
                        .matcher(get("/belfry/status.json").body())
                        .results())
                .hasSize(100);
    }

    @Test
    void theFilterFindsAGroupAmongTooMany() {
        IntStream.range(0, 120).forEach(n -> listen("a" + n, event -> {}));
        listen("zürich", event -> {});

        assertThat(get("/belfry/status.json").body()).doesNotContain("rich");
        assertThat(get("/belfry/status.json?filter=Z%C3%9CR").body())
                .contains("\"groups\":[{\"name\":\"zürich\"", "\"groupsTotal\":121,\"groupsMatching\":1,");
    }

    @Test
    void aGroupsFiguresAreOfAllItsInstancesThoughOnlyTwentyAreListed() {
        IntStream.range(0, 25).forEach(n -> listen("many", event -> {}));
        IntStream.range(0, 2)
                .forEach(n -> listen("many", event -> {
                    throw new IllegalStateException("planted");
                }));
        publish();

        eventually()
                .untilAsserted(() -> assertThat(get("/belfry/status.json").body())
                        .contains("\"backlog\":0,\"delivered\":25,\"dropped\":2,", "\"instancesTotal\":27"));
    }

    @Test
    void ofTooManyTopicsThePageGetsTheDeepestFirstAndThenThoseThatReject() {
        TopicService topics = cluster.topics(1);
        IntStream.range(0, 100)
                .mapToObj(n -> topics.create("a" + n, Map.of()))
                .toList()
                .forEach(StorageCluster::join);
        join(topics.create("x", Map.of("QuotaBytes", "1024")));
        join(topics.create("y", Map.of()));
        join(topics.create("z", Map.of()));
        join(topics.createConsumer("z", "behind", ConsumerOptions.defaults()));
        assertThatThrownBy(() -> join(topics.push("x", Message.of("m".repeat(1024)))))
                .hasMessageContaining("quota");
        join(topics.push("y", Message.of("m")));
        join(topics.push("z", List.of(Message.of("m"), Message.of("m"))));
        join(topics.purge("z"));

        assertThat(get("/belfry/status.json").body())
                .containsSubsequence(
                        "\"topics\":[{\"name\":\"z\"",
                        "{\"name\":\"y\"",
                        "{\"name\":\"x\"",
                        "\"rejected\":1",
                        "{\"name\":\"a0\"",
                        "\"topicsTotal\":103");
    }

    @Test
    void explainTakesAPayloadOrAWholeEventAndPublishesNothing() {
        listen("audit", event -> {});
        long published = cluster.host(1).broker().view().counters().get(Counter.PUBLISHED);

        assertThat(explain("?type=t", "{\"n\":1}")).contains("200 ", "\"chosen\":1", "\"cause\":\"chosen\"");
        assertThat(explain("", "{\"event_type\":\"u\",\"payload\":{}}"))
                .contains("200 ", "\"chosen\":0", "it subscribes to t, not u");
        assertThat(cluster.host(1).broker().view().counters()).containsEntry(Counter.PUBLISHED, published);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ?type=t | {"n":     | The body line 1
            ?type=t | ''        | must hold one JSON object
            ?type=t | {} {}     | must hold one JSON object
            ?type=t | 7         | object
            ''      | {"n":1}   | event_type
            ?typo=t | {}        | no parameter
            """)
    void explainNamesWhatIsWrongWithItsInput(String query, String body, String words) {
        assertThat(explain(query, body)).startsWith("400").contains(words);
    }

    @Test
    void theLimitOfAnExplainedBodyIsExactAndARefusalGivesItsPlaceBack() {
        String largest = "{}" + " ".repeat(Explanations.MAX_BODY_BYTES - 2);

        for (int i = 0; i <= Explanations.MAX_UPLOADS; i++) {
            assertThat(explain("?type=t", largest + " ")).startsWith("413");
        }
        assertThat(explain("?type=t", largest)).startsWith("200");
    }

    @Test
    void theManualHasEachRoute() throws Exception {
        String manual = Files.readString(Path.of("../../../docs/reference/metrics.md"));

        assertThat(MonitorRoute.values())
                .allSatisfy(route -> assertThat(manual).contains("| `" + route.method + " " + route.pattern + "` |"));
    }

    private String explain(String query, String body) {
        return text(send("POST", "/belfry/explain" + query, ADMIN, body));
    }

    private String probe(String word) {
        return text(send("GET", "/belfry/" + word, null, ""));
    }

    private static String text(HttpResponse<String> response) {
        return response.statusCode() + " " + response.body();
    }
}
