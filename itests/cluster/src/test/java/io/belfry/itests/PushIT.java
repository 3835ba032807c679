package io.belfry.itests;

import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.leader;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.testkit.internal.contract.ServerPorts.freePort;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.KarafNode;
import io.belfry.provider.amqp.TestBroker;
import io.belfry.push.TestCertificate;
import io.belfry.pusher.amqp.TestConsumer;
import io.belfry.pusher.http.Webhook;
import io.belfry.pusher.kafka.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sns.model.PublishBatchRequestEntry;

/** Push from real nodes to real endpoints. The AMQP broker is Qpid, or RabbitMQ under {@code .ci/rabbitmq}. */
@ExtendWith(SharedNodes.class)
class PushIT {
    private static final String KAFKA_PASSWORD = UUID.randomUUID().toString();
    private static final List<String> THREE = List.of("to-http", "to-amqp", "to-kafka");
    private static final int WAVE = 100;

    @AutoClose
    private static TestKafka kafka;

    private final TestBroker broker = TestBroker.shared();
    private final List<String> made = new ArrayList<>();

    @AutoClose
    private final Webhook hook = new Webhook(freePort(), null);

    @AutoClose
    private final TestConsumer inbox = new TestConsumer("belfry.events");

    @BeforeAll
    static void startKafka() throws Exception {
        kafka = new TestKafka(KAFKA_PASSWORD);
    }

    @AfterEach
    void deleteTopics() {
        KarafNode running =
                all().stream().filter(KarafNode::isRunning).findFirst().orElseThrow();
        made.forEach(topic -> running.exec("belfry:topic-delete --force " + topic));
    }

    @Test
    @Tag("ci")
    @Tag("rabbitmq")
    void everyRecordArrivesInOrderAfterItsEndpointStoppedAndTheLeaderWasKilled() throws Exception {
        int leader = leader();
        int follower = leader % 3 + 1;
        TestCertificate certificate = TestCertificate.shared();
        inbox.declare().listen();
        try (SnsClient sns = Aws.sns(node(follower));
                Webhook secure = new Webhook(freePort(), certificate.server())) {
            made.addAll(THREE);
            List<String> arns = createThree(sns, secure);
            publish(sns, arns, 0);
            THREE.forEach(topic -> awaitConfirmed(follower, topic, WAVE));
            eventually().until(() -> inbox.bodies().size() >= WAVE);

            // What this broker holds does not outlive it, so it stops at rest, and the others in mid-stream.
            inbox.close();
            broker.stop();
            try {
                publish(sns, arns, WAVE);
                secure.close();
                kafka.close();
                publish(sns, arns, 2 * WAVE);
                THREE.forEach(topic -> awaitState(follower, topic, "retrying"));
                node(leader).kill();
                assertThat(leader()).isNotEqualTo(leader);
                publish(sns, arns, 3 * WAVE);
                assertThat(THREE)
                        .allMatch(topic ->
                                topic(follower, topic).required("visible").asInt() >= 2 * WAVE);
            } finally {
                broker.start();
                kafka.start();
            }
            inbox.declare().listen();
            secure.start();

            THREE.forEach(topic -> awaitConfirmed(follower, topic, 4 * WAVE));
            List<String> all = SharedNodes.numbers(0, 4 * WAVE).stream()
                    .map(String::valueOf)
                    .toList();
            assertThat(secure.bodies().stream().distinct()).isEqualTo(all);
            assertThat(kafka.bodies("to-kafka").stream().distinct()).isEqualTo(all);
            eventually()
                    .untilAsserted(
                            () -> assertThat(inbox.bodies().stream().distinct()).isEqualTo(all));
            List<String> shown = new ArrayList<>(List.of(node(follower).exec("belfry:topics --json")));
            arns.forEach(arn -> shown.add(sns.getTopicAttributes(get -> get.topicArn(arn))
                    .attributes()
                    .toString()));
            for (KarafNode node : all()) {
                shown.add(Files.readString(node.log()));
            }
            assertThat(String.join("\n", shown)).doesNotContain(KAFKA_PASSWORD, broker.password());
        }
    }

    @Test
    void aStoppedBundleOrAShorterAllowListBlocksATopicUntilItReturns() {
        KarafNode leader = node(leader());
        String allow = "config:property-set -p io.belfry.push allowed.endpoints ";
        made.add("guarded");
        leader.exec("belfry:topic-create --push-endpoint " + hook.url() + " guarded");
        leader.exec("belfry:topic-bind guarded guarded");
        try {
            leader.exec("bundle:stop io.belfry.push.http");
            leader.exec("belfry:publish --guarantee at-least-once guarded '{}'");
            assertThat(awaitState(leader.number(), "guarded", "blocked")).contains("belfry-push-http");

            leader.exec(allow + "localhost");
            eventually()
                    .untilAsserted(() -> assertThatException()
                            .isThrownBy(() ->
                                    leader.exec("belfry:topic-create --push-endpoint " + kafka.url() + " guarded"))
                            .withMessageContaining("is not allowed"));
        } finally {
            leader.exec("bundle:start io.belfry.push.http");
            leader.exec(allow + "'127.0.0.1, localhost, [::1]'");
        }
        awaitConfirmed(leader.number(), "guarded", 1);
    }

    @Test
    void theManualsConsoleRecipesDeliver() throws Exception {
        inbox.declare().listen();
        made.addAll(List.of("changes", "faults", "audit"));
        try {
            recipes("karaf@root()> ").forEach(node(1)::exec);

            made.forEach(topic -> awaitConfirmed(1, topic, 1));
            assertThat(hook.posts()).singleElement().satisfies(post -> {
                assertThat(post.resource()).isEqualTo("/hook");
                assertThat(post.header("ce-type")).isEqualTo("com.amazonaws.ObjectCreated:Put");
                assertThat(post.header("ce-subject")).isEqualTo("edge%201");
                assertThat(post.body()).contains("acme");
            });
            eventually()
                    .untilAsserted(() -> assertThat(inbox.bodies())
                            .singleElement()
                            .asString()
                            .contains("{\"port\":3}"));
            assertThat(kafka.bodies("audit")).singleElement().asString().contains("user.login", "ada");
        } finally {
            node(1).exec("belfry:data-commit config '[{\"op\":\"delete\",\"path\":\"/switches\"}]'");
        }
    }

    @Test
    void theManualsAwsRecipeDelivers(@TempDir Path home) throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/aws"))
                || System.getProperty("belfry.clients", "").equals("required"));
        made.addAll(List.of("alerts", "undelivered"));
        ProcessBuilder bash =
                new ProcessBuilder("bash", "-ec", String.join("\n", recipes("$ "))).redirectErrorStream(true);
        bash.environment().clear();
        bash.environment().putAll(node(1).http().awsEnvironment());
        bash.environment()
                .putAll(Map.of("PATH", "/usr/bin:/bin", "HOME", home.toString(), "AWS_EC2_METADATA_DISABLED", "true"));

        Process recipe = bash.start();

        String output = new String(recipe.getInputStream().readAllBytes(), UTF_8);
        assertThat(recipe.onExit().join().exitValue()).as(output).isZero();
        awaitConfirmed(1, "alerts", 1);
        assertThat(hook.bodies()).containsExactly("fan 2 has stopped");
    }

    /** The commands after a prompt, aimed at this test's endpoints. */
    private List<String> recipes(String prompt) throws IOException {
        List<String> commands = new ArrayList<>();
        for (String line : Files.readAllLines(SharedNodes.CHECKOUT.resolve("docs/guide/push.md"))) {
            if (line.startsWith("    " + prompt)) {
                commands.add(line.strip()
                        .substring(prompt.length())
                        .replace("http://127.0.0.1:8080", hook.url())
                        .replace("amqp://USER:PASSWORD@127.0.0.1:5672/VHOST", TestConsumer.url())
                        .replace("kafka://127.0.0.1:9092", kafka.url()));
            }
        }
        assertThat(commands)
                .isNotEmpty()
                .filteredOn(command -> command.contains("://"))
                .allSatisfy(command -> assertThat(command).containsAnyOf(hook.url(), TestConsumer.url(), kafka.url()));
        return commands;
    }

    private List<String> createThree(SnsClient sns, Webhook secure) {
        String ca = TestCertificate.shared().pem().toString();
        Map<String, Map<String, String>> attributes = Map.of(
                "to-http",
                Map.of("push-endpoint", "https://localhost:" + secure.port(), "ca-location", ca, "cloudevents", "true"),
                "to-amqp",
                Map.of(
                        "push-endpoint",
                        TestConsumer.url(),
                        "amqp-exchange",
                        inbox.exchange(),
                        "amqp-ack-level",
                        "routable"),
                "to-kafka",
                Map.of(
                        "push-endpoint",
                        "kafka://belfry:" + KAFKA_PASSWORD + "@localhost:" + kafka.securePort(),
                        "use-ssl",
                        "true",
                        "ca-location",
                        ca,
                        "mechanism",
                        "SCRAM-SHA-512"));
        List<String> arns = new ArrayList<>();
        for (String name : THREE) {
            String arn = sns.createTopic(topic -> topic.name(name).attributes(attributes.get(name)))
                    .topicArn();
            sns.setTopicAttributes(set ->
                    set.topicArn(arn).attributeName("retry_sleep_duration").attributeValue("1"));
            arns.add(arn);
        }
        return arns;
    }

    private static void publish(SnsClient sns, List<String> arns, int from) {
        for (int start = from; start < from + WAVE; start += 10) {
            List<PublishBatchRequestEntry> entries = SharedNodes.numbers(start, 10).stream()
                    .map(number -> PublishBatchRequestEntry.builder()
                            .id("m" + number)
                            .message(number.toString())
                            .build())
                    .toList();
            arns.forEach(arn -> assertThat(
                            sns.publishBatch(batch -> batch.topicArn(arn).publishBatchRequestEntries(entries))
                                    .failed())
                    .isEmpty());
        }
    }

    private static JsonNode topic(int node, String name) {
        return node(node).json("belfry:topics --json " + name).required(0);
    }

    /** Returns the last error. */
    private static String awaitState(int node, String name, String state) {
        return eventually()
                .until(
                        () -> topic(node, name).required("pusher"),
                        pusher -> pusher.required("state").asText().equals(state))
                .required("last_error")
                .asText();
    }

    private static void awaitConfirmed(int node, String name, int count) {
        eventually().atMost(Duration.ofSeconds(45)).untilAsserted(() -> {
            JsonNode topic = topic(node, name);
            assertThat(topic.required("deleted").asInt()).as(topic.toString()).isGreaterThanOrEqualTo(count);
            assertThat(topic.required("visible").asInt()).isZero();
        });
    }
}
