package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.StockControllers.onEach;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.HttpAccess;
import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** The application notes a number only for a notification that equals the one that was sent. */
class MdsalIT {
    private static final String PACKET = "packet-processing:packet-received";
    private static final String PORT = "opendaylight-inventory:node-connector-updated";
    private static final String CHANGE = "ietf-netconf-notifications:netconf-config-change";
    /** The filter's pattern has {@code \d}, which takes eight backslashes in the file. */
    private static final String RULES = """
            rule.packets.types = packet-processing:packet-received
            rule.ports.types = opendaylight-inventory:node-connector-updated
            rule.ports.policy = round-robin
            rule.ports.filter = {"payload":{"id":"openflow:7:%sd{1,2}$"}}
            rule.ports.guarantee = at-least-once
            rule.changes.types = ietf-netconf-notifications:netconf-config-change
            """.formatted("\\".repeat(8));

    private static final StockControllers NODES = new StockControllers();

    private final KarafNode one = NODES.node(1);
    private final KarafNode two = NODES.node(2);
    private final KarafNode three = NODES.node(3);

    @BeforeAll
    static void installTheBridgeOnRunningControllers() throws IOException {
        NODES.start();
        // The first node gets its rules from the console, and the others from a file.
        for (KarafNode node : List.of(NODES.node(2), NODES.node(3))) {
            Files.writeString(node.folder().resolve("etc/io.belfry.mdsal.cfg"), RULES);
        }
        onEach(NODES.all(), node -> {
            awaitApplication(node);
            node.exec("kar:install " + quote(StockControllers.BRIDGE_KAR.toUri()));
            node.exec("feature:install belfry-mdsal");
            if (node.number() > 1) {
                eventually().ignoreExceptions().until(() -> !rows(node, PORT).isEmpty());
                return;
            }
            eventually()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(node.exec("belfry:mdsal")).contains("Nothing is bridged"));
            // File Install reads the new file once more, and would undo a change that came before that.
            eventually()
                    .until(() -> node.exec("config:property-list -p io.belfry.mdsal")
                            .contains("felix.fileinstall.filename"));
            node.exec("""
                    config:edit io.belfry.mdsal
                    config:property-set rule.packets.types packet-processing:packet-received
                    config:property-set rule.ports.types opendaylight-inventory:node-connector-updated
                    config:property-set rule.ports.policy round-robin
                    config:property-set rule.ports.filter '{"payload":{"id":"openflow:7:[0-9]{1,2}$"}}'
                    config:property-set rule.ports.guarantee at-least-once
                    config:property-set rule.changes.types ietf-netconf-notifications:netconf-config-change
                    config:update""".replace('\n', ';'));
        });
    }

    @AfterEach
    void noListenerOrErrorIsLeft() throws IOException {
        for (KarafNode node : NODES.all()) {
            node.exec("odl:app reset");
        }
        for (KarafNode node : NODES.all()) {
            awaitState(node, PACKET, "out", "idle");
            awaitState(node, PORT, "out", "idle");
            assertThat(Files.readAllLines(node.log()))
                    .filteredOn(line -> line.contains(" | ERROR | "))
                    .isEmpty();
        }
    }

    @AfterAll
    static void stop() {
        NODES.kill();
    }

    @Test
    void anApplicationThatKnowsOnlyMdsalHearsEachPacketOnceOnEveryNodeAndThenAllIsQuiet() throws IOException {
        try (var application = new JarFile(StockControllers.APPLICATION.toFile())) {
            assertThat(application.getManifest().getMainAttributes().getValue("Import-Package"))
                    .contains("org.opendaylight.mdsal.binding.api")
                    .doesNotContain("belfry");
        }
        listen("packet", PACKET, one, two, three);
        List<Long> before = published();

        one.exec("odl:app publish packet 0 200");
        awaitHeard(numbers(0, 200), one, two, three);
        // An echo would leave each node before its next packet does.
        for (KarafNode node : NODES.all()) {
            node.exec("odl:app publish packet " + (199 + node.number()) + " 1");
            awaitHeard(numbers(0, 200 + node.number()), one, two, three);
        }
        settle();

        assertThat(published()).containsExactly(before.get(0) + 201, before.get(1) + 1, before.get(2) + 1);
        assertThat(NODES.all()).map(MdsalIT::heard).containsOnly(numbers(0, 203));
        assertThat(two.exec("belfry:mdsal")).containsPattern(PACKET + "\\W+all\\W+active\\W+active");
    }

    @Test
    void anAugmentedNotificationIsSharedOutUnlessItsOwnNodeHasHeardIt() {
        listen("port", PORT, two, three);

        one.exec("odl:app publish port 80 40");
        two.exec("odl:app publish port 0 10");
        eventually().until(() -> counter(one, PORT, "sent") == 40 && counter(two, PORT, "sent") == 10);

        eventually()
                .untilAsserted(() -> assertThat(Stream.concat(heard(two).stream(), heard(three).stream()))
                        .containsExactlyInAnyOrderElementsOf(
                                Stream.concat(numbers(0, 10).stream(), numbers(80, 20).stream())
                                        .toList()));
        assertThat(heard(two)).containsAll(numbers(0, 10));
        assertThat(heard(three)).hasSize(10);
    }

    @Test
    void anUnchangedApplicationThatIsPointedToThePolicysServiceHearsOnlyWhereItIsChosen() {
        String target = "config:property-set -p io.belfry.itests.odl.Application notifications.target ";
        String policy = "config:property-set -p io.belfry.mdsal rule.packets.policy ";
        try {
            onEach(NODES.all(), node -> {
                node.exec(policy + "singleton; " + target + "'(type=belfry)'");
                awaitState(node, PACKET, "policy", "singleton");
                eventually()
                        .until(() -> node.exec("service:list io.belfry.itests.odl.Application")
                                .contains("(type=belfry)"));
                awaitApplication(node);
            });
            listen("packet", PACKET, two);
            listen("packet", PACKET, one, three);

            one.exec("odl:app publish packet 0 10");
            awaitHeard(numbers(0, 10), two);
            two.exec("odl:app publish packet 10 10");
            awaitHeard(numbers(0, 20), two);

            assertThat(List.of(one, three)).flatMap(MdsalIT::heard).isEmpty();
            assertThat(one.exec("belfry:mdsal")).doesNotContain("does not keep");
        } finally {
            onEach(NODES.all(), node -> {
                node.exec(policy + "all; " + target + "'(!(type=belfry))'");
                awaitState(node, PACKET, "policy", "all");
                eventually()
                        .until(() -> node.exec("service:list io.belfry.itests.odl.Application")
                                .contains("(!(type=belfry))"));
                awaitApplication(node);
            });
        }
    }

    @Test
    void aNodeIsNotReadyWhileItsBridgeDoesNotRun() throws IOException {
        eventually().until(() -> readiness(three) == 200);

        three.exec("bundle:stop io.belfry.mdsal");
        int stopped = readiness(three);
        three.exec("bundle:start io.belfry.mdsal");

        assertThat(stopped).isEqualTo(503);
        eventually().until(() -> readiness(three) == 200);
    }

    private static int readiness(KarafNode node) throws IOException {
        return ((HttpURLConnection)
                        node.http().endpoint().resolve("/belfry/ready").toURL().openConnection(Proxy.NO_PROXY))
                .getResponseCode();
    }

    @Test
    void aModelThatIsInstalledLaterIsFollowedAndItsEmptyLeafAndEventTimeAreKept() {
        String install = "bundle:install --start " + quote(StockControllers.LATE_MODEL.toUri());
        onEach(List.of(one, two), node -> {
            node.exec(install);
            // MD-SAL restarts Binding-aware applications when the models change.
            awaitApplication(node);
        });
        two.exec("odl:app listen change");
        awaitState(two, CHANGE, "in", "active");
        awaitState(one, CHANGE, "out", "active");

        one.exec("odl:app publish change 123456789 1");

        awaitHeard(List.of("123456789"), two);
        eventually().until(() -> counter(three, CHANGE, "no-model") == 1);
        assertThat(three.exec("belfry:mdsal"))
                .contains(
                        "1 no-model",
                        "No model on node-3 defines " + CHANGE,
                        "ietf-netconf-notifications is not installed");
    }

    @Test
    void aPacketThatDoesNotFitItsSchemaIsACountedErrorThatNamesTheLeafAndLogsNoValue() throws IOException {
        listen("packet", PACKET, two);

        assertThatThrownBy(() -> one.exec("belfry:publish --guarantee at-least-once " + PACKET + " "
                        + quote("{\"match\":{\"metadata\":{\"metadata-mask\":\"-424242424242\"}}}")))
                .hasMessageContaining(PACKET + " does not fit its schema at match.metadata.metadata-mask");

        assertThat(counter(two, PACKET, "misfit")).isOne();
        assertThat(heard(two)).isEmpty();
        eventually()
                .untilAsserted(() -> assertThat(Files.readString(two.log()))
                        .contains("EventFormatException: " + PACKET + " does not fit its schema at match.metadata"));
        assertThat(Files.readString(two.log())).doesNotContain("424242424242");
        assertThat(two.exec("belfry:mdsal; belfry:mdsal --json"))
                .as("what a viewer may see")
                .contains("misfit")
                .doesNotContain("424242424242");
    }

    @Test
    void theManualsSampleIsRepublishedAndReachesItsTopic() throws IOException {
        listen("packet", PACKET, two);
        long before = counter(two, PACKET, "republished");

        try {
            Files.readAllLines(StockControllers.MANUAL).stream()
                    .filter(line -> line.startsWith("    belfry:") && line.contains("packet"))
                    .forEach(line -> one.exec(line.strip().replace(" packets", " samples")));

            assertThat(receive("samples")).hasSize(1);
        } finally {
            one.exec("belfry:topic-unbind samples " + PACKET);
        }
        eventually()
                .until(() -> counter(two, PACKET, "republished") == before + 1
                        && !heard(two).isEmpty());
    }

    @Test
    void aPacketPassesAPayloadFilterAndIsReadFromATopicByAnSqsClient() throws IOException {
        one.exec("belfry:topic-create packets");
        one.exec("belfry:topic-bind --filter " + quote("{\"payload\":{\"/match/in-port\":\"openflow:7:9$\"}}")
                + " packets " + PACKET);
        awaitState(two, PACKET, "out", "active");
        two.exec("odl:app publish packet 0 10");

        List<Message> messages;
        try {
            messages = receive("packets");
        } finally {
            one.exec("belfry:topic-unbind packets " + PACKET);
        }

        // The one that passes was published last, so any other would have come with it or before.
        assertThat(messages).hasSize(1);
        JsonNode event = new ObjectMapper().readTree(messages.getFirst().body());
        assertThat(event.path("event_type").asText()).isEqualTo(PACKET);
        assertThat(Stream.of("/flow-cookie", "/match/metadata/metadata", "/packet-in-reason", "/ingress"))
                .map(pointer -> event.at("/payload" + pointer).textValue())
                .containsExactly(
                        "18446744073709551615",
                        "9007199254740993",
                        "packet-processing:no-match",
                        "/opendaylight-inventory:nodes/node[id='openflow:7']/node-connector[id='openflow:7:9']");
        assertThat(Base64.getDecoder().decode(event.at("/payload/payload").asText()))
                .hasSize(256)
                .startsWith(0, 1)
                .endsWith(-2, -1);
    }

    private List<Message> receive(String topic) {
        List<Message> messages = new ArrayList<>();
        try (SqsClient sqs = sqs(three.http())) {
            String queue = sqs.getQueueUrl(request -> request.queueName(topic)).queueUrl();
            eventually()
                    .until(() -> messages.addAll(sqs.receiveMessage(request -> request.queueUrl(queue)
                                    .maxNumberOfMessages(10)
                                    .waitTimeSeconds(5))
                            .messages()));
        }
        return messages;
    }

    private static SqsClient sqs(HttpAccess access) {
        var key = AwsBasicCredentials.create(access.keyId(), access.secret());
        return SqsClient.builder()
                .endpointOverride(access.endpoint())
                .region(Region.of(access.region()))
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(key))
                .build();
    }

    private static void awaitApplication(KarafNode node) {
        eventually().ignoreExceptions().untilAsserted(() -> node.exec("odl:app reset"));
    }

    private static void listen(String kind, String type, KarafNode... nodes) {
        Stream.of(nodes).forEach(node -> node.exec("odl:app listen " + kind));
        Stream.of(nodes).forEach(node -> awaitState(node, type, "in", "active"));
        NODES.all().forEach(node -> awaitState(node, type, "out", "active"));
    }

    private static void awaitState(KarafNode node, String type, String direction, String state) {
        eventually()
                .untilAsserted(() -> assertThat(rows(node, type))
                        .as("%s of %s on %s", direction, type, node.name())
                        .map(row -> row.path(direction).asText())
                        .containsExactly(state));
    }

    private static void awaitHeard(List<String> numbers, KarafNode... nodes) {
        for (KarafNode node : nodes) {
            eventually().until(() -> heard(node).size() >= numbers.size());
            assertThat(heard(node)).as("heard on %s", node.name()).isEqualTo(numbers);
        }
    }

    private static void settle() {
        eventually()
                .until(() -> NODES.all().stream()
                        .map(node -> node.json("belfry:stats --json"))
                        .allMatch(stats -> stats.required("queued").asLong()
                                        + stats.required("unconfirmed").asLong()
                                == 0));
    }

    private static List<Long> published() {
        return NODES.all().stream()
                .map(node ->
                        node.json("belfry:stats --json").required("published").asLong())
                .toList();
    }

    private static long counter(KarafNode node, String type, String name) {
        return rows(node, type).getFirst().required("counters").required(name).asLong();
    }

    private static List<JsonNode> rows(KarafNode node, String type) {
        return node.json("belfry:mdsal --json")
                .required("types")
                .valueStream()
                .filter(row -> row.path("type").asText().equals(type))
                .toList();
    }

    private static List<String> heard(KarafNode node) {
        return node.exec("odl:app heard").lines().toList();
    }

    private static List<String> numbers(int from, int count) {
        return IntStream.range(from, from + count).mapToObj(Integer::toString).toList();
    }

    /** A generous limit: it only ends a test that has failed. */
    private static ConditionFactory eventually() {
        return await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(100));
    }
}
