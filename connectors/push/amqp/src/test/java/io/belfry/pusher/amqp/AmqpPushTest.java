package io.belfry.pusher.amqp;

import static io.belfry.push.Pushing.ENCODED_PASSWORD;
import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Delivery;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.provider.amqp.TestBroker;
import io.belfry.push.Pushing;
import io.belfry.push.ScriptedServer;
import io.belfry.push.TestCertificate;
import io.belfry.testkit.storage.StorageCluster;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On Qpid Broker-J, or on RabbitMQ under {@code .ci/rabbitmq}. */
class AmqpPushTest {
    /** The frame that RabbitMQ sends in a memory or disk alarm, with the reason "low". */
    private static final byte[] CONNECTION_BLOCKED = HexFormat.of().parseHex("01000000000008000a003c036c6f77ce");

    private final TestBroker broker = TestBroker.shared();

    @RegisterExtension
    final Pushing pushing = new Pushing(new AmqpPusher());

    @AutoClose
    private final TestConsumer inbox = new TestConsumer();

    private final String exchange = "amqp-exchange=" + inbox.exchange();

    @ParameterizedTest
    @ValueSource(strings = {"none", "broker", "routable"})
    void recordsArriveOnceInOrder(String level) throws Exception {
        inbox.declare().listen();
        String topic = pushing.create(TestConsumer.url(), exchange, "amqp-ack-level=" + level);

        pushing.push(topic, numbers(0, 500));

        pushing.awaitConfirmed(topic, 500);
        awaitBodies(numbers(0, 500));
    }

    @Test
    void aMessageIsPersistentAndHasItsTopicIdAndAttributes() throws Exception {
        inbox.declare().listen();
        String topic = pushing.create(TestConsumer.url(), exchange);
        String body = "{\"text\":\"" + "é".repeat(400_000) + "\"}";
        Map<String, MessageAttribute> attributes = Map.of(
                "note", MessageAttribute.of("String", "é\r\n"), "raw", MessageAttribute.of("Binary", new byte[] {0, -1
                }));

        String id = join(pushing.topics().push(topic, Message.of(body, attributes)));

        awaitBodies(List.of(body));
        Delivery delivery = inbox.deliveries().get(0);
        assertThat(delivery.getEnvelope().getRoutingKey()).isEqualTo(topic);
        assertThat(delivery.getProperties().getMessageId()).isEqualTo(id);
        assertThat(delivery.getProperties().getDeliveryMode()).isEqualTo(2);
        assertThat(delivery.getProperties().getContentType()).isEqualTo("application/json");
        assertThat(delivery.getProperties().getHeaders().get("note")).hasToString("é\r\n");
        assertThat(delivery.getProperties().getHeaders().get("raw")).isEqualTo(new byte[] {0, -1});
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "broker"})
    void recordsWaitForTheirExchange(String level) {
        String topic = pushing.create(TestConsumer.url(), exchange, "amqp-ack-level=" + level);

        pushing.push(topic, "a");

        pushing.awaitState(topic, "retrying", inbox.exchange());
        assertThat(pushing.view(topic).visible()).isOne();
    }

    @Test
    void byDefaultARecordWaitsForAQueue() throws Exception {
        inbox.declare();
        String taken = pushing.create(TestConsumer.url(), exchange, "amqp-ack-level=broker");
        String routable = pushing.create(TestConsumer.url(), exchange);

        pushing.push(taken, "unheard");
        pushing.push(routable, numbers(0, 20));

        pushing.awaitConfirmed(taken, 1);
        pushing.awaitState(routable, "retrying", "no queue bound", routable);
        inbox.listen();
        awaitBodies(numbers(0, 20));
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "BELFRY_RABBITMQ_CONTROL", matches = ".+", disabledReason = "Needs RabbitMQ")
    void aRecordThatAFullQueueRejectsStays() throws Exception {
        inbox.declare().bindQueue(Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        String topic = pushing.create(TestConsumer.url(), exchange);

        pushing.push(topic, numbers(0, 5));

        pushing.awaitState(topic, "retrying", "refused a record");
        assertThat(pushing.view(topic).visible()).isGreaterThanOrEqualTo(4);
    }

    @Test
    @Tag("ci")
    void aBrokerThatBlocksItsPublishersUsesUpNoRetries() throws Exception {
        inbox.declare().listen();
        var alarm = new AtomicBoolean(true);
        var blocks = new AtomicInteger();
        try (var relay = new ScriptedServer(near -> {
            if (ScriptedServer.relayUntil(near, broker.port(), sent -> alarm.get() && sent.contains("held back"))) {
                near.getOutputStream().write(CONNECTION_BLOCKED);
                blocks.incrementAndGet();
                ScriptedServer.drain(near);
            }
        })) {
            pushing.set("reply.timeout.millis", 2000);
            String topic =
                    pushing.create(TestConsumer.url("amqp", "127.0.0.1", relay.port()), exchange, "max_retries=1");

            pushing.push(topic, "held back");
            pushing.awaitState(topic, "retrying", "blocks its publishers: low");
            eventually().until(() -> blocks.get() > 2);
            alarm.set(false);

            pushing.awaitConfirmed(topic, 1);
        }
    }

    @Test
    void attributesThatABrokerWouldNeverTakeAreRefused() {
        String topic = pushing.create(TestConsumer.url(), exchange);
        Map<String, String> refusals = Map.of(
                "CC",
                "called CC or BCC",
                "BCC",
                "called CC or BCC",
                "n".repeat(256),
                "over 255 characters",
                "large",
                "as AMQP headers");

        refusals.forEach((name, refusal) -> {
            Message message = Message.of(
                    "a", Map.of(name, MessageAttribute.of("String", name.equals("large") ? "x".repeat(131_000) : "x")));
            assertThat(StorageCluster.failureOf(pushing.topics().push(topic, message)))
                    .hasMessageContaining(refusal);
        });
    }

    @Test
    void aWrongPasswordIsReportedAndNotShown() {
        String topic = pushing.create(TestConsumer.url().replace(broker.password(), ENCODED_PASSWORD), exchange);

        pushing.push(topic, "a");

        pushing.awaitState(topic, "retrying");
        eventually()
                .untilAsserted(() -> assertThat(Pushing.lastError(pushing.view(topic)))
                        .containsAnyOf("refused the login of belfry", "Authentication failed"));
    }

    @Test
    void aConnectionThatBrokeWhileIdleIsOpenedAgain() throws Exception {
        inbox.declare().listen();
        try (var relay = ScriptedServer.relay(ServerSocketFactory.getDefault(), broker.port())) {
            String topic = pushing.create(TestConsumer.url("amqp", "127.0.0.1", relay.port()), exchange);
            pushing.push(topic, "0");
            pushing.awaitConfirmed(topic, 1);

            relay.dropConnections();
            pushing.push(topic, "1");

            awaitBodies(numbers(0, 2));
        }
    }

    @Test
    void tlsCarriesRecordsOnlyToATrustedCertificateForTheHost() throws Exception {
        inbox.declare().listen();
        TestCertificate certificate = TestCertificate.shared();
        String ca = "ca-location=" + certificate.pem();
        try (var relay = ScriptedServer.relay(certificate.server().getServerSocketFactory(), broker.port())) {
            String trusted = pushing.create(TestConsumer.url("amqps", "localhost", relay.port()), exchange, ca);
            String untrusted = pushing.create(TestConsumer.url("amqps", "localhost", relay.port()), exchange);
            String misnamed = pushing.create(TestConsumer.url("amqps", "127.0.0.1", relay.port()), exchange, ca);

            List.of(trusted, untrusted, misnamed).forEach(topic -> pushing.push(topic, topic));

            pushing.awaitState(untrusted, "retrying", "TLS", "certification path");
            pushing.awaitState(misnamed, "retrying", "TLS", "No subject alternative names matching");
            awaitBodies(List.of(trusted));
        }
    }

    @Test
    void aServerThatIsSilentOrClaimsAHugeFrameIsAFailureThatLeavesNoThread() throws Exception {
        try (var silent = ScriptedServer.silent();
                var foreign = new ScriptedServer(socket -> {
                    socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII));
                    ScriptedServer.drain(socket);
                })) {
            String once = "retry_sleep_duration=3600";
            String unanswered = pushing.create(TestConsumer.url("amqp", "127.0.0.1", silent.port()), exchange, once);
            String misled = pushing.create(TestConsumer.url("amqp", "127.0.0.1", foreign.port()), exchange, once);

            pushing.push(misled, "a");
            pushing.awaitState(misled, "retrying", "broke");
            pushing.set("reply.timeout.millis", 200);
            pushing.push(unanswered, "a");
            pushing.awaitState(unanswered, "retrying", "did not answer within");

            eventually()
                    .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                            .noneMatch(thread -> thread.getName().equals("belfry-push-amqp")));
        }
    }

    @Test
    void badValuesAreRefused() {
        assertThat(pushing.refusal(TestConsumer.url())).contains("needs amqp-exchange");
        assertThat(pushing.refusal(TestConsumer.url(), "amqp-exchange=" + "x".repeat(256)))
                .contains("255 bytes");
        assertThat(pushing.refusal(TestConsumer.url(), exchange, "amqp-ack-level=all"))
                .contains("routable, broker, none");
        assertThat(pushing.refusal(TestConsumer.url() + "/more", exchange)).contains("[/vhost]");
    }

    private void awaitBodies(List<String> expected) {
        eventually().until(() -> inbox.bodies().size() >= expected.size());
        assertThat(inbox.bodies()).isEqualTo(expected);
    }
}
