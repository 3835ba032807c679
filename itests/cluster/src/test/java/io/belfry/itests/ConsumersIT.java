package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.numbers;
import static io.belfry.testkit.internal.contract.ServerPorts.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.KarafNode;
import io.belfry.pusher.http.Webhook;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sns.SnsClient;

/** Named consumers, a durable group and a browser, on real nodes of which the leader is killed. */
@Tag("ci")
@ExtendWith(SharedNodes.class)
class ConsumersIT {
    private static final Pattern NUMBER = Pattern.compile("\"number\":(\\d+)");
    private static final int KEYS = 100;
    private static final int DURABLE_EVENTS = 2000;
    private static final String WORKER = """
        import boto3, json, os, sys
        sqs = boto3.client("sqs", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
        while True:
            try:
                got = sqs.receive_message(QueueUrl="billing", MaxNumberOfMessages=10, WaitTimeSeconds=5).get("Messages", [])
                for message in got:
                    print(json.loads(message["Body"])["payload"]["number"], flush=True)
                if got:
                    sqs.delete_message_batch(QueueUrl="billing", Entries=[{"Id": str(i), "ReceiptHandle": m["ReceiptHandle"]} for i, m in enumerate(got)])
            except sqs.exceptions.ClientError as e:
                print(e, file=sys.stderr)
        """;

    @TempDir
    Path folder;

    @AfterEach
    void deleteTopics() {
        SharedNodes.restart(1, 2, 3);
        node(1).json("belfry:topics --json")
                .valueStream()
                .map(topic -> topic.path("name").asText())
                .filter(topic -> topic.matches("usage|durable-.*"))
                .forEach(topic -> node(1).exec("belfry:topic-delete --force " + topic));
    }

    @Test
    void threeConsumersEachGetEveryEntryThroughTheLeadersDeathFromOneCopyOnDisk() throws IOException {
        consumeThroughAKill(3000);
    }

    @Test
    @Tag("long")
    void soTheyDoWithAHundredThousand() throws IOException {
        consumeThroughAKill(100_000);
    }

    @Test
    void aDurableGroupHearsWhatAKilledPublisherHadConfirmedAndABrowserReadsThroughThatNodesRestart()
            throws IOException {
        node(1).exec("belfry:topic-create --replay 3600 --no-consumer usage; belfry:topic-bind usage probe:numbered");
        Path heard = folder.resolve("heard.jsonl");
        String subscribe = "belfry:subscribe --durable --group console-audit --policy by-key:/key --out " + quote(heard)
                + " probe:numbered";
        node(2).exec("belfry:unsubscribe " + node(2).exec(subscribe).strip());

        try (var page = new StatusPage(Installed.onPath("chromium"), Installed.onPath("chromedriver"))) {
            page.open(node(1));
            page.script("""
                window.got = [];
                window.source = new EventSource(location.origin + '/belfry/topics/usage/stream');
                source.onmessage = event => got.push(JSON.parse(event.data).payload.number);
                source.addEventListener('subscribed', () => window.subscribed = true);

                window.rings = 0;
                window.events = new EventSource(location.origin + '/belfry/events?type=ring');
                events.onmessage = () => rings++;

                // A browser waits seconds between tries, and can miss a wrong answer by luck. These hardly wait.
                window.gaveUp = [];
                const insist = url => {
                  const attempt = new EventSource(url);
                  attempt.onerror = () => {
                    if (attempt.readyState === EventSource.CLOSED) {
                      gaveUp.push(url);
                    } else {
                      attempt.close();
                      setTimeout(insist, 20, url);
                    }
                  };
                };
                [source.url, events.url].forEach(insist);
                """);
            eventually().until(() -> Boolean.TRUE.equals(page.script("return window.subscribed")));

            node(1).exec("probe:publish --at-least-once 0 " + DURABLE_EVENTS);
            node(1).kill();
            assertThat(heard).isEmptyFile();
            String instance = node(3).exec(subscribe).strip();
            eventually()
                    .untilAsserted(
                            () -> assertThat(numbersIn(Files.readString(heard))).hasSize(DURABLE_EVENTS));
            assertThat(byKey(numbersIn(Files.readString(heard)))).isEqualTo(byKey(numbers(0, DURABLE_EVENTS)));
            node(3).exec("belfry:unsubscribe " + instance);

            node(2).exec("probe:publish --at-least-once " + DURABLE_EVENTS + " 100");
            SharedNodes.restart(1);
            awaitRead(page, DURABLE_EVENTS + 100);
            node(1).stop();
            node(2).exec("probe:publish --at-least-once " + (DURABLE_EVENTS + 100) + " 100");
            SharedNodes.restart(1);
            awaitRead(page, DURABLE_EVENTS + 200);
            assertThat(page.script("return gaveUp.join()")).isEqualTo("");
            eventually().until(() -> {
                node(1).exec("belfry:publish ring '{}'");
                return (Boolean) page.script("return rings > 0");
            });
        }
    }

    private void consumeThroughAKill(int count) throws IOException {
        int leader = SharedNodes.leader();
        KarafNode follower = node(leader % 3 + 1);
        Programs.require(follower);
        Path ofPython = folder.resolve("billing");
        Path ofJava = folder.resolve("audit");
        follower.exec(
                "belfry:topic-create --no-consumer --replay 3600 --visibility-timeout 8 --attribute KeyPointer=/key usage; belfry:topic-bind usage probe:numbered");
        follower.exec("belfry:consumer-create usage billing; belfry:consumer-create usage audit");
        Process python = Programs.command(follower, Programs.PYTHON, "-c", WORKER)
                .redirectOutput(ofPython.toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
        try (Webhook hook = new Webhook(freePort(), null);
                SnsClient sns = Aws.sns(follower)) {
            sns.subscribe(call -> call.topicArn("arn:aws:sns:us-east-1:000000000000:usage")
                    .protocol("http")
                    .endpoint(hook.url()));
            follower.exec("probe:consume audit " + quote(ofJava));

            follower.exec("probe:publish --at-least-once 0 " + count / 2);
            node(leader).kill();
            follower.exec("probe:publish --at-least-once " + count / 2 + " " + count / 2);
            eventually()
                    .atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(follower.json("belfry:consumers --json usage")
                                    .findValues("lag"))
                            .map(JsonNode::asInt)
                            .containsExactly(0, 0, 0));

            for (List<Integer> taken :
                    List.of(linesOf(ofPython), linesOf(ofJava), numbersIn(String.join("\n", hook.bodies())))) {
                assertThat(byKey(taken.stream().distinct().toList())).isEqualTo(byKey(numbers(0, count)));
            }
            assertThat(copiesOnDisk(follower)).isEqualTo(numbers(0, count));
        } finally {
            python.destroy();
        }
    }

    private static void awaitRead(StatusPage page, int count) {
        eventually().until(() -> (Boolean)
                page.script("return got.length >= arguments[0] || source.readyState === EventSource.CLOSED", count));
        assertThat(page.script("return got.join()"))
                .isEqualTo(numbers(0, count).stream().map(String::valueOf).collect(Collectors.joining(",")));
    }

    private static List<Integer> copiesOnDisk(KarafNode node) throws IOException {

        List<Integer> found = new ArrayList<>();
        try (Stream<Path> parts = Files.list(node.folder().resolve("belfry-data/default/parts"))) {
            for (Path part : parts.toList()) {
                found.addAll(numbersIn(Files.readString(part, StandardCharsets.ISO_8859_1)));
            }
        }
        return found.stream().sorted().toList();
    }

    private static List<Integer> linesOf(Path file) throws IOException {
        return Files.readAllLines(file).stream().map(Integer::valueOf).toList();
    }

    private static List<Integer> numbersIn(String text) {
        return NUMBER.matcher(text)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .toList();
    }

    private static Map<Integer, List<Integer>> byKey(List<Integer> numbers) {
        return numbers.stream().collect(Collectors.groupingBy(number -> number % KEYS));
    }
}
