package io.belfry.pusher.kafka;

import static io.belfry.push.Pushing.ENCODED_PASSWORD;
import static io.belfry.push.Pushing.PASSWORD;
import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.push.Pushing;
import io.belfry.push.ScriptedServer;
import io.belfry.push.TestCertificate;
import io.belfry.testkit.storage.StorageCluster;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import javax.net.ServerSocketFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaPushTest {
    @AutoClose
    private static TestKafka kafka;

    @RegisterExtension
    final Pushing pushing = new Pushing(new KafkaPusher());

    private final String ca = "ca-location=" + TestCertificate.shared().pem();

    @BeforeAll
    static void startKafka() throws Exception {
        kafka = new TestKafka(PASSWORD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "broker"})
    void recordsArriveOnceInOrderInATopicThatKafkaCreates(String level) {
        String topic = pushing.create(kafka.url(), "kafka-ack-level=" + level);

        pushing.push(topic, numbers(0, 1_000));

        pushing.awaitConfirmed(topic, 1_000);
        assertThat(kafka.bodies(topic)).isEqualTo(numbers(0, 1_000));
    }

    @Test
    void aRecordHasItsIdAndAttributesAsHeadersAndThePusherNoMBean() throws Exception {
        String topic = pushing.create(kafka.url());
        Map<String, MessageAttribute> attributes = Map.of(
                "note", MessageAttribute.of("String", "a\r\n"),
                "raw", MessageAttribute.of("Binary", new byte[] {0, -1}),
                "belfry-id", MessageAttribute.of("String", "forged"));

        String id = join(pushing.topics().push(topic, Message.of("{\"a\":\"é\"}", attributes)));

        pushing.awaitConfirmed(topic, 1);
        assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("kafka.producer:*"), null))
                .isEmpty();
        ConsumerRecord<String, String> record = kafka.records(topic).get(0);
        assertThat(record.value()).isEqualTo("{\"a\":\"é\"}");
        assertThat(record.headers().lastHeader("belfry-id").value()).asString().isEqualTo(id);
        assertThat(record.headers().lastHeader("content-type").value())
                .asString()
                .isEqualTo("application/json");
        assertThat(record.headers().lastHeader("note").value()).asString().isEqualTo("a\r\n");
        assertThat(record.headers().lastHeader("raw").value()).containsExactly(0, -1);
    }

    @Test
    void batchesShrinkToTheTopicsLimitAndOnlyARecordOverItIsGivenUp() throws Exception {
        String topic = pushing.create(kafka.url(), "max_retries=1");
        try (Admin admin = kafka.admin()) {
            var small = new NewTopic(topic, 3, (short) 1).configs(Map.of("max.message.bytes", "1000"));
            admin.createTopics(List.of(small)).all().get();
        }
        List<String> bodies = new ArrayList<>(numbers(0, 100));
        bodies.add(50, "x".repeat(2_000));

        pushing.push(topic, bodies);

        pushing.awaitConfirmed(topic, 100);
        assertThat(kafka.bodies(topic)).isEqualTo(numbers(0, 100));
        assertThat(pushing.view(topic).dropped()).isOne();
        pushing.awaitState(topic, "pushing", "MESSAGE_TOO_LARGE");
    }

    @Test
    void aKeyIsKafkasAndChoosesThePartitionThatItsProducerWould() throws Exception {
        String topic = pushing.create(kafka.url());
        try (Admin admin = kafka.admin()) {
            admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1))).all().get();
        }
        List<Message> sent = IntStream.range(0, 600)
                .mapToObj(n -> Message.of(Integer.toString(n)).withKey("k" + n % 60))
                .toList();

        join(pushing.topics().push(topic, sent));
        pushing.awaitConfirmed(topic, 600);

        List<ConsumerRecord<String, String>> records = IntStream.range(0, 3)
                .mapToObj(number -> kafka.records(topic, number))
                .flatMap(List::stream)
                .toList();
        assertThat(records)
                .allMatch(record -> record.partition()
                        == BuiltInPartitioner.partitionForKey(record.key().getBytes(StandardCharsets.UTF_8), 3));
        assertThat(records.stream()
                        .map(record -> Message.of(record.value()).withKey(record.key()))
                        .collect(Collectors.groupingBy(Message::key)))
                .isEqualTo(sent.stream().collect(Collectors.groupingBy(Message::key)));
    }

    @Test
    void theLargestMessageThatATopicTakesIsOneThatKafkaTakes() {
        String topic = pushing.create(kafka.url());
        int size = 1 << 20;

        assertThat(StorageCluster.failureOf(pushing.topics().push(topic, Message.of("x".repeat(size)))))
                .hasMessageContaining("kafka-max-bytes");
        while (!join(
                pushing.topics().push(topic, Message.of("x".repeat(size))).handle((id, refusal) -> refusal == null))) {
            size--;
            assertThat(size).isGreaterThan((1 << 20) - 200);
        }

        pushing.awaitConfirmed(topic, 1);
    }

    @Test
    void aLeaderThatHasGoneUsesUpNoRetries() throws Exception {
        String topic = pushing.create(kafka.url(), "max_retries=1");
        pushing.push(topic, "0");
        pushing.awaitConfirmed(topic, 1);

        kafka.close();
        try {
            pushing.push(topic, "1");
            pushing.awaitState(topic, "retrying");
            eventually()
                    .until(() -> pushing.view(topic).dropped() > 0
                            || pushing.view(topic).oldestAge().compareTo(Duration.ofSeconds(2)) > 0);
        } finally {
            kafka.start();
        }

        pushing.awaitConfirmed(topic, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"})
    void onlyTheRightPasswordLogsInOverTls(String mechanism) {
        String right =
                pushing.create(secure(ENCODED_PASSWORD, "localhost"), "use-ssl=true", ca, "mechanism=" + mechanism);
        String wrong = pushing.create(secure("s3cr3t-not", "localhost"), "use-ssl=true", ca, "mechanism=" + mechanism);

        pushing.push(right, numbers(0, 3));
        pushing.push(wrong, "a");

        pushing.awaitConfirmed(right, 3);
        assertThat(kafka.bodies(right)).isEqualTo(numbers(0, 3));
        pushing.awaitState(wrong, "retrying", "refused the login of belfry");
    }

    @Test
    void anUntrustedCertificateAnotherHostsOrNoTlsAtAllIsAFailure() {
        String untrusted = pushing.create(secure(ENCODED_PASSWORD, "localhost"), "use-ssl=true");
        String misnamed = pushing.create(secure(ENCODED_PASSWORD, "127.0.0.1"), "use-ssl=true", ca);
        String plain = pushing.create(secure(ENCODED_PASSWORD, "localhost"));

        List.of(untrusted, misnamed, plain).forEach(topic -> pushing.push(topic, "a"));

        pushing.awaitState(untrusted, "retrying", "TLS", "certification path");
        pushing.awaitState(misnamed, "retrying", "TLS", "No subject alternative names matching");
        assertThat(pushing.awaitState(plain, "retrying")).containsAnyOf("use-ssl", "wants TLS");
    }

    @Test
    void anAdvertisedBrokerMustBeAllowedToo() throws Exception {
        try (var entrance = ScriptedServer.relay(ServerSocketFactory.getDefault(), kafka.port())) {
            pushing.set("allowed.endpoints", "127.0.0.1:" + entrance.port());
            String topic = pushing.create("kafka://127.0.0.1:" + entrance.port(), "max_retries=1");

            pushing.push(topic, "a");

            pushing.awaitState(topic, "blocked", "127.0.0.1:" + kafka.port() + " is not allowed");
            assertThat(kafka.bodies(topic)).isEmpty();
            pushing.set("allowed.endpoints", "127.0.0.1");
            pushing.awaitConfirmed(topic, 1);
        }
    }

    @Test
    void kafkaBrokersStandInForTheOneInTheUrlAndMustBeAllowed() throws Exception {
        try (var broken = new ScriptedServer(Socket::close)) {
            String url = "kafka://127.0.0.1:" + broken.port();
            String topic = pushing.create(url, "kafka-brokers=127.0.0.1:" + kafka.port());

            pushing.push(topic, "a");

            pushing.awaitConfirmed(topic, 1);
            pushing.set("allowed.endpoints", "127.0.0.1:" + broken.port());
            assertThat(pushing.refusal(url, "kafka-brokers=127.0.0.1:" + kafka.port()))
                    .contains("is not allowed");
            pushing.awaitState(topic, "blocked");
        }
    }

    @Test
    void aConnectionThatWasClosedWhileIdleIsNoFailure() throws Exception {
        try (var entrance = ScriptedServer.relay(ServerSocketFactory.getDefault(), kafka.port())) {
            String url = "kafka://127.0.0.1:" + entrance.port();
            String first = pushing.create(url);
            String second = pushing.create(url);
            pushing.push(first, "a");
            pushing.awaitConfirmed(first, 1);

            entrance.dropConnections();
            pushing.push(second, "b");

            pushing.awaitConfirmed(second, 1);
            assertThat(Pushing.lastError(pushing.view(second))).doesNotContain("closed the connection");
        }
    }

    @Test
    void aServerThatIsSilentOrClaimsAHugeReplyIsAFailure() throws Exception {
        pushing.set("reply.timeout.millis", 500);
        try (var silent = ScriptedServer.silent();
                var foreign = new ScriptedServer(socket -> {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));
                    ScriptedServer.drain(socket);
                })) {
            String unanswered = pushing.create("kafka://127.0.0.1:" + silent.port(), "retry_sleep_duration=3600");
            String misled = pushing.create("kafka://127.0.0.1:" + foreign.port());

            pushing.push(unanswered, "a");
            pushing.push(misled, "a");

            pushing.awaitState(unanswered, "retrying", "did not answer within 500 ms");
            pushing.awaitState(misled, "retrying", "did not answer in Kafka's protocol");
            eventually().until(() -> silent.openConnections() == 0);
        }
    }

    @Test
    void badValuesAreRefused() {
        assertThat(pushing.refusal(kafka.url() + "/topic")).contains("without a path");
        assertThat(pushing.refusal(kafka.url(), "mechanism=GSSAPI")).contains("PLAIN, SCRAM-SHA-256, SCRAM-SHA-512");
        assertThat(pushing.refusal(kafka.url(), "kafka-ack-level=routable")).contains("broker, none");
        assertThat(pushing.refusal(kafka.url(), "kafka-brokers=me:s3cr3t@localhost"))
                .contains("host[:port]");
        assertThat(pushing.refusal(kafka.url(), "user-name=me")).contains("no password");
    }

    private static String secure(String password, String host) {
        return "kafka://" + TestKafka.USER + ":" + password + "@" + host + ":" + kafka.securePort();
    }
}
