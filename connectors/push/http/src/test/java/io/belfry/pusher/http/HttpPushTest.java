package io.belfry.pusher.http;

import static io.belfry.push.Pushing.ENCODED_PASSWORD;
import static io.belfry.push.Pushing.PASSWORD;
import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.internal.contract.ServerPorts.freePort;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.push.Pushing;
import io.belfry.push.TestCertificate;
import io.belfry.pusher.http.Webhook.Post;
import io.belfry.testkit.storage.StorageCluster;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpPushTest {
    @RegisterExtension
    final Pushing pushing = new Pushing(new HttpPusher());

    @AutoClose
    private final Webhook hook = new Webhook(freePort(), null);

    @Test
    void recordsArriveOnceInOrderOnOneConnection() {
        String topic = pushing.create(hook.url());

        pushing.push(topic, numbers(0, 300));

        pushing.awaitConfirmed(topic, 300);
        assertThat(hook.bodies()).isEqualTo(numbers(0, 300));
        assertThat(hook.posts().stream().map(Post::clientPort).distinct()).hasSize(1);
    }

    @Test
    void aPostHasItsLengthAndTheBodyAsItIs() {
        String body = "é\r\n\uD83D\uDD14 \"x\"";
        String topic = pushing.create(hook.url() + "/in%20box?token=a%26b");

        String id = pushing.push(topic, body);

        pushing.awaitConfirmed(topic, 1);
        Post post = hook.posts().get(0);
        assertThat(post.method()).isEqualTo("POST");
        assertThat(post.resource()).isEqualTo("/in%20box?token=a%26b");
        assertThat(post.body()).isEqualTo(body);
        assertThat(post.header("Content-Length")).isEqualTo(Integer.toString(body.getBytes(UTF_8).length));
        assertThat(post.header("Content-Type")).isEqualTo("text/plain; charset=utf-8");
        assertThat(post.header("Host")).isEqualTo("127.0.0.1:" + hook.port());
        assertThat(post.header("Belfry-Id")).isEqualTo(id);
        assertThat(post.header("Belfry-Topic")).isEqualTo(topic);
        assertThat(post.headers()).doesNotContainKeys("Authorization", "Ce-id");
    }

    @Test
    void attributesWhoseHeadersAProxyWouldDropStandOnceMoreInAForm() {
        String topic = pushing.create(hook.url());

        join(pushing.topics()
                .push(
                        topic,
                        Message.of(
                                "a",
                                Map.of(
                                        "trace_id",
                                        MessageAttribute.of("String", "1+1 & 2"),
                                        "a.b",
                                        MessageAttribute.of("String", "c"),
                                        "plain",
                                        MessageAttribute.of("String", "d")))));

        pushing.awaitConfirmed(topic, 1);
        assertThat(hook.posts().get(0).header("Belfry-Attributes")).isEqualTo("a.b=c&trace_id=1%2B1%20%26%202");
        assertThat(hook.posts().get(0).header("Belfry-Attribute-trace_id")).isEqualTo("1+1%20&%202");
    }

    @Test
    void aDelayHoldsThoughTheTopicIsPushedOnlyAfterwards() {
        String topic = pushing.create(hook.url());
        join(pushing.topics().update(topic, Map.of("push-endpoint", "")));
        join(pushing.topics()
                .push(topic, List.of(Message.of("now"), Message.of("later").withDelay(Duration.ofMinutes(15)))));

        join(pushing.topics().update(topic, Map.of("push-endpoint", hook.url())));

        pushing.awaitConfirmed(topic, 1);
        assertThat(hook.posts()).hasSize(1);
        assertThat(join(pushing.topics().consumer(topic)).delayed()).isOne();
    }

    @Test
    void aConsumersDelayEndsForItsPusherToo() {
        String topic = pushing.create(hook.url());
        join(pushing.topics().update(topic, Map.of("DelaySeconds", "900")));
        join(pushing.topics().push(topic, Message.of("a")));
        assertThat(join(pushing.topics().consumer(topic)).delayed()).isOne();

        join(pushing.topics().update(topic, Map.of("DelaySeconds", "1")));

        pushing.awaitConfirmed(topic, 1);
    }

    @Test
    void attributesStayTextInHeaders() {
        String topic = pushing.create(hook.url());
        Map<String, MessageAttribute> attributes = Map.of(
                "note", MessageAttribute.of("String", "é 5%\r\nInjected: \"yes\""),
                "raw", MessageAttribute.of("Binary", new byte[] {0, 10, -1}));

        join(pushing.topics().push(topic, Message.of("a", attributes)));

        pushing.awaitConfirmed(topic, 1);
        Post post = hook.posts().get(0);
        assertThat(post.header("Belfry-Attribute-note")).isEqualTo("%C3%A9%205%25%0D%0AInjected:%20%22yes%22");
        assertThat(post.header("Belfry-Attribute-raw")).isEqualTo("AAr/");
        assertThat(post.header("Injected")).isNull();
    }

    @Test
    void everythingArrivesAfterTheEndpointWasDownThroughManyRetries() {
        String topic = pushing.create(hook.url());
        pushing.push(topic, numbers(0, 10));
        pushing.awaitConfirmed(topic, 10);

        hook.close();
        pushing.push(topic, numbers(10, 990));
        pushing.awaitState(topic, "retrying", "Cannot connect to 127.0.0.1:" + hook.port(), "refused");
        eventually().until(() -> pushing.view(topic).oldestAge().compareTo(Duration.ofSeconds(1)) >= 0);
        hook.start();

        pushing.awaitConfirmed(topic, 1_000);
        assertThat(hook.bodies()).isEqualTo(numbers(0, 1_000));
        pushing.awaitState(topic, "pushing", "Cannot connect");
    }

    @Test
    void aKeptConnectionThatTheServerClosedIsNoFailure() {
        String topic = pushing.create(hook.url(), "retry_sleep_duration=3600");
        pushing.push(topic, "a");
        pushing.awaitConfirmed(topic, 1);

        hook.close();
        hook.start();
        pushing.push(topic, "b");

        pushing.awaitConfirmed(topic, 2);
        assertThat(pushing.awaitState(topic, "pushing")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 404, 503})
    void onlyA2xxConfirmsAndNoRedirectIsFollowed(int status) {
        hook.answer(status);
        String topic = pushing.create(hook.url() + "/here");

        pushing.push(topic, "a");

        pushing.awaitState(topic, "retrying", "status " + status);
        assertThat(pushing.view(topic).visible()).isOne();
        hook.answer(202);
        pushing.awaitConfirmed(topic, 1);
        assertThat(hook.posts()).map(Post::resource).containsOnly("/here");
    }

    @ParameterizedTest
    @CsvSource({"429,", "429, soon", "503, 0", "503, 'Wed, 21 Oct 2015 07:28:00 GMT'"})
    void anEndpointThatIsBusyUsesUpNoRetries(int status, String retryAfter) {
        hook.answer(status, retryAfter);
        String topic = pushing.create(hook.url(), "max_retries=1");

        pushing.push(topic, "a");
        eventually().until(() -> hook.posts().size() > 3);
        hook.answer(204, null);

        pushing.awaitConfirmed(topic, 1);
    }

    @Test
    void anEndpointIsLeftAloneForAsLongAsItAsks() {
        hook.answer(429, "2");
        String topic = pushing.create(hook.url());
        long start = System.nanoTime();

        pushing.push(topic, "a");
        eventually().until(() -> hook.posts().size() > 1);

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void attributesThatNoUsualServerTakesAsHeadersAreRefusedUnlessTheTopicAllowsThem() {
        String topic = pushing.create(hook.url());
        Message large = Message.of("a", Map.of("trace", MessageAttribute.of("String", "x".repeat(20_000))));

        assertThat(StorageCluster.failureOf(pushing.topics().push(topic, large)))
                .hasMessageContainingAll("20026 bytes as HTTP headers", "max-attribute-bytes", "Nothing was pushed");
        pushing.update(topic, "max-attribute-bytes", 30_000);
        join(pushing.topics().push(topic, large));

        pushing.awaitConfirmed(topic, 1);
    }

    @Test
    void aRecordThatIsGivenUpStaysWhileTheDeadLetterTopicIsFull() {
        hook.answer(400);
        join(pushing.topics().create("dead", Map.of("QuotaBytes", "1024")));
        pushing.push("dead", "x".repeat(950));
        String topic = pushing.create(hook.url(), "max_retries=1", "DeadLetterTopic=dead");

        pushing.push(topic, "kept");
        pushing.awaitState(topic, "blocked", "dead-letter topic dead is full");
        join(pushing.topics().purge("dead"));

        eventually().until(() -> pushing.view(topic).deadLettered() == 1);
        assertThat(pushing.view(topic).dropped()).isZero();
    }

    @Test
    void aLoginTravelsOverTlsToACertificateFromCaLocation() {
        TestCertificate certificate = TestCertificate.shared();
        try (Webhook secure = new Webhook(freePort(), certificate.server())) {
            String topic = pushing.create(
                    "https://me:" + ENCODED_PASSWORD + "@localhost:" + secure.port(),
                    "ca-location=" + certificate.pem());

            pushing.push(topic, numbers(0, 2));

            pushing.awaitConfirmed(topic, 2);
            assertThat(secure.posts())
                    .map(post -> post.header("Authorization"))
                    .containsOnly("Basic " + Base64.getEncoder().encodeToString(("me:" + PASSWORD).getBytes(UTF_8)));
        }
    }

    @Test
    void anUntrustedCertificateOrOneForAnotherHostGetsNothingUnlessVerifySslIsOff() {
        TestCertificate certificate = TestCertificate.shared();
        try (Webhook secure = new Webhook(freePort(), certificate.server())) {
            String untrusted = pushing.create("https://localhost:" + secure.port());
            String misnamed = pushing.create("https://127.0.0.1:" + secure.port(), "ca-location=" + certificate.pem());

            pushing.push(untrusted, "a");
            pushing.push(misnamed, "b");

            pushing.awaitState(untrusted, "retrying", "TLS with localhost", "certification path");
            pushing.awaitState(misnamed, "retrying", "TLS with 127.0.0.1", "No subject alternative names matching");
            assertThat(secure.posts()).isEmpty();
            pushing.update(misnamed, "verify-ssl", false);
            pushing.awaitConfirmed(misnamed, 1);
            assertThat(secure.bodies()).containsExactly("b");
        }
    }

    @Test
    void badValuesAreRefused() {
        assertThat(pushing.refusal(hook.url(), "cloudevents=yes")).contains("cloudevents must be one of");
        assertThat(pushing.refusal(hook.url(), "user-name=a:b")).contains("no colon");
    }
}
