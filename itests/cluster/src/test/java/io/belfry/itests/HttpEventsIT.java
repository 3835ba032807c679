package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.belfry.cluster.HttpAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The routes under {@code /belfry/}, with curl. */
@ExtendWith(SharedNodes.class)
class HttpEventsIT {
    private static final String ACL = "org.apache.karaf.command.acl.belfry";

    /** A script that runs, and the file that has its output. */
    private record Job(Process process, Path output) {
        String printed() throws IOException {
            return Files.readString(output);
        }

        String result() throws IOException {
            assertThat(process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue())
                    .as(printed())
                    .isZero();
            return printed().strip();
        }

        List<JsonNode> events() throws IOException {
            String text = printed();
            return text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .filter(line -> line.contains("{\"id\":"))
                    .map(line -> json(line.substring(line.indexOf('{'))))
                    .toList();
        }

        List<Integer> ports() throws IOException {
            return events().stream()
                    .map(event -> event.at("/payload/port").asInt())
                    .toList();
        }

        void end() {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
            process.onExit().join();
        }
    }

    @TempDir
    Path folder;

    private final List<Job> jobs = new ArrayList<>();

    @AfterEach
    void endJobs() {
        jobs.forEach(Job::end);
    }

    @Test
    @Tag("ci")
    void twoStreamsOnDifferentNodesShareARoundRobinGroupUntilOneHangsUp() throws IOException {
        String work =
                "exec curl -sSN -u \"$LOGIN\" \"$BELFRY/belfry/events?type=work&group=workers&policy=round-robin\"";
        Job second = start(2, work);
        Job third = start(3, work);
        eventually()
                .until(() -> second.printed().contains("event: subscribed")
                        && third.printed().contains("event: subscribed"));

        assertThat(publishWork(0, 100).path("published").asInt()).isEqualTo(100);

        eventually().until(() -> second.ports().size() + third.ports().size() == 100);
        assertThat(second.ports()).hasSize(50).isSorted().doesNotContainAnyElementsOf(third.ports());
        assertThat(third.ports()).isSorted().doesNotHaveDuplicates();

        third.end();
        eventually()
                .untilAsserted(() -> assertThat(
                                node(1).json("belfry:subscriptions --json").findValuesAsText("member"))
                        .containsExactly("node-2"));
        publishWork(100, 100);

        eventually().untilAsserted(() -> assertThat(second.ports()).containsAll(SharedNodes.numbers(100, 100)));
    }

    @Test
    void theRecipesOfTheManualWork() throws IOException {
        List<String> recipes = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(SharedNodes.CHECKOUT.resolve("docs/guide/http-events.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(recipes).hasSize(5);
        String variables =
                start(Map.of(), recipes.get(0) + "declare -p BELFRY LOGIN").result() + "\n";
        Job watcher = start(Map.of(), variables + recipes.get(1));
        Job worker = start(Map.of(), variables + recipes.get(2));
        eventually().until(() -> node(1).json("belfry:subscriptions --json").size() == 2);

        JsonNode one = json(start(Map.of(), variables + recipes.get(3)).result());
        String several = start(Map.of(), variables + recipes.get(4)).result();

        assertThat(one.path("published").asInt()).isOne();
        assertThat(Files.readString(SharedNodes.CHECKOUT.resolve("docs/guide/http-events.md")))
                .contains("\n    " + several + "\n");
        eventually().untilAsserted(() -> assertThat(watcher.ports()).containsExactlyInAnyOrder(3, 1, 8));
        eventually().untilAsserted(() -> assertThat(worker.ports()).containsExactlyInAnyOrder(3, 1));
        assertThat(worker.printed().lines()).allMatch(line -> json(line).has("event_type"));
    }

    @Test
    void karafsRealmItsRulesAndTheSettingsDecideWhoGetsIn() throws IOException {
        assertThat(statusOfPost("")).isEqualTo("401");
        assertThat(statusOfPost("-u \"${LOGIN}x\"")).isEqualTo("401");
        assertThat(json(start(1, "curl -sS -u \"$LOGIN\" \"$BELFRY/belfry/openapi.json\"")
                                .result())
                        .at("/paths")
                        .has("/belfry/events"))
                .isTrue();
        try {
            node(1).exec("config:property-set -p " + ACL + " publish auditor");
            eventually().until(() -> statusOfPost("-u \"$LOGIN\"").equals("403"));
        } finally {
            node(1).exec("config:property-set -p " + ACL + " publish admin");
        }
        try {
            node(1).exec("config:property-set -p io.belfry.http.events body.max.bytes 1");
            eventually().until(() -> statusOfPost("-u \"$LOGIN\"").equals("413"));
        } finally {
            node(1).exec("config:property-delete -p io.belfry.http.events body.max.bytes");
        }
        eventually().until(() -> statusOfPost("-u \"$LOGIN\"").equals("200"));
    }

    @Test
    @Tag("ci")
    void aStreamIsToldWhenTheBundleStopsAndTheRoutesReturnWithIt() throws IOException {
        Job stream = start(1, "exec curl -sSN -u \"$LOGIN\" \"$BELFRY/belfry/events?type=t\"");
        eventually().until(() -> stream.printed().contains("event: subscribed"));

        node(1).exec("bundle:restart io.belfry.http.events");

        assertThat(stream.result()).contains("event: closed");
        eventually().until(() -> statusOfPost("-u \"$LOGIN\"").equals("200"));
    }

    @Test
    @Tag("long")
    void asManyStalledReadersOfLargeEventsAsAreAllowedFitInTheHeap() throws IOException {
        HttpAccess http = node(1).http();
        String request = "GET /belfry/events?type=large HTTP/1.1\r\nHost: localhost\r\nAuthorization: Basic "
                + Base64.getEncoder().encodeToString((http.user() + ":" + http.password()).getBytes(UTF_8))
                + "\r\n\r\n";
        Path event = Files.writeString(folder.resolve("large.json"), "{\"text\":\"" + "x".repeat(1_000_000) + "\"}");
        List<Socket> readers = new ArrayList<>();
        try {
            while (readers.size() < 256) {
                Socket reader =
                        new Socket(http.endpoint().getHost(), http.endpoint().getPort());
                readers.add(reader);
                reader.getOutputStream().write(request.getBytes(UTF_8));
            }
            eventually().until(() -> node(1).json("belfry:subscriptions --json").size() == readers.size());

            for (int i = 0; i < 8; i++) {
                node(1).exec("belfry:publish large " + quote("@" + event));
            }

            assertThat(node(1).json("belfry:subscriptions --json"))
                    .hasSize(readers.size())
                    .allMatch(row -> row.path("backlog").asInt() > 0);
            assertThat(statusOfPost("-u \"$LOGIN\"")).isEqualTo("200");
        } finally {
            for (Socket reader : readers) {
                reader.close();
            }
        }
        eventually().until(() -> node(1).json("belfry:subscriptions --json").isEmpty());
    }

    private JsonNode publishWork(int from, int count) throws IOException {
        return json(start(
                        1,
                        "printf '{\"port\":%d}\\n' $(seq " + from + " " + (from + count - 1)
                                + ") | curl -sS --fail-with-body -u \"$LOGIN\" -H 'Content-Type: application/json'"
                                + " --data-binary @- \"$BELFRY/belfry/events?type=work&guarantee=at-least-once\"")
                .result());
    }

    private String statusOfPost(String login) throws IOException {
        return start(
                        1,
                        "curl -sS -o /dev/null -w '%{http_code}' " + login
                                + " -H 'Content-Type: application/json' -d '{}' \"$BELFRY/belfry/events?type=unheard\"")
                .result();
    }

    private Job start(int node, String script) throws IOException {
        HttpAccess http = node(node).http();
        return start(
                Map.of("BELFRY", http.endpoint().toString(), "LOGIN", http.user() + ":" + http.password()), script);
    }

    private Job start(Map<String, String> variables, String script) throws IOException {
        Path output = folder.resolve("job-" + jobs.size());
        ProcessBuilder bash = new ProcessBuilder("bash", "-e", "-c", script)
                .directory(SharedNodes.CHECKOUT.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        bash.environment().putAll(variables);
        bash.environment().putAll(Map.of("BELFRY_CLUSTER_DIR", SharedNodes.FOLDER.toString(), "no_proxy", "*"));
        Job job = new Job(bash.start(), output);
        jobs.add(job);
        return job;
    }

    private static JsonNode json(String text) {
        try {
            return JsonMapper.builder().build().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
