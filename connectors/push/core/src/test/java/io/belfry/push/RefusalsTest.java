package io.belfry.push;

import static io.belfry.push.Pushing.ENCODED_PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The only pusher here dials nothing. */
class RefusalsTest {
    @RegisterExtension
    final Pushing pushing = new Pushing(new MemoryPusher());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max_retries=-1                   | max_retries must be a whole number
            time_to_live=1.5                 | time_to_live must be a whole number
            retry_sleep_duration=99999999999 | retry_sleep_duration must be a whole number
            verify-ssl=maybe                 | verify-ssl must be one of true, false
            colour=green                     | colour must be one of red
            amqp-exchange=x                  | has no attribute amqp-exchange
            Policy={}                        | Policy
            password=s3cr3t                  | a password and no user
            """)
    void aBadAttributeIsNamed(String attribute, String complaint) {
        assertThat(pushing.refusal("memory://localhost", attribute)).contains(complaint);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "localhost",
                "memory:localhost",
                "memory://",
                "memory://localhost:0",
                "memory://localhost:65536",
                "memory://localhost/a b",
                "memory://localhost/#part",
                "memory://127.1",
                "memory://2130706433",
                "memory://0x7f000001",
                "memory://0177.0.0.1",
                "memory://me:s3cr3t/x@localhost",
                "memory://me:s3cr3t%zz@localhost",
                "memory://me:s3cr3t#@localhost"
            })
    void aMalformedUrlIsNotRepeated(String endpoint) {
        assertThat(pushing.refusal(endpoint)).contains("push-endpoint");
    }

    @Test
    void aLoginThatReadsAsAHostAndPortIsNotRepeated() {
        assertThat(pushing.refusal("memory://me:4711/s3cr3t@localhost")).doesNotContain("4711");
    }

    @Test
    void aPushersOwnComplaintLosesThePassword() {
        assertThat(pushing.refusal("memory://me:" + ENCODED_PASSWORD + "@localhost", "colour=careless"))
                .contains("Cannot use ***");
    }

    @ParameterizedTest
    @CsvSource({
        "http, belfry-push-http",
        "https, belfry-push-http",
        "amqps, belfry-push-amqp",
        "kafka, belfry-push-kafka"
    })
    void aMissingPusherIsNamedByItsFeature(String scheme, String feature) {
        assertThat(pushing.refusal(scheme + "://localhost")).contains("Install the feature " + feature);
    }

    @Test
    void whatLooksLikeAnAllowedHostInTheLoginIsNotTheHost() {
        assertThat(pushing.refusal("memory://localhost@other.invalid")).contains("other.invalid:7 is not allowed");
    }

    @Test
    void cephsAttributesAreAccepted() {
        String topic = pushing.create(
                "MEMORY://LocalHost",
                "persistent=false",
                "OpaqueData=x",
                "verify-ssl=False",
                "time_to_live=0",
                "user-name=me",
                "password=" + Pushing.PASSWORD);

        pushing.awaitState(topic, "pushing");
    }

    @Test
    void everyUnusableCaLocationGetsTheSameWords(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "-----BEGIN s3cr3t-----\ns3cr3t\n");
        Path empty = Files.createFile(folder.resolve("empty"));
        Path large = Files.write(folder.resolve("large"), new byte[2 << 20]);

        assertThat(Stream.of(secret, empty, large, folder, folder.resolve("missing"))
                        .map(file -> pushing.refusal("memory://localhost", "ca-location=" + file))
                        .distinct())
                .singleElement()
                .asString()
                .contains("PEM certificates");
    }

    @Test
    void byDefaultNoEndpointIsAllowed() {
        pushing.set("allowed.endpoints", "");

        assertThat(PushSettings.parse(Map.of())).isEqualTo(PushSettings.parse(Map.of("allowed.endpoints", "")));
        assertThat(pushing.refusal("memory://127.0.0.1")).contains("allowed.endpoints of io.belfry.push");
    }

    @Test
    void settingsAreCheckedWhole() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PushSettings.parse(Map.of(
                        "allowed.endpoints", "localhost, http://me:s3cr3t@localhost, 10.0.0.0/33",
                        "reply.timeout.millis", "1",
                        "allowed.endpoint", "localhost")))
                .withMessageContainingAll("entry 2, entry 3", "reply.timeout.millis", "no setting \"allowed.endpoint\"")
                .withMessageNotContaining("s3cr3t");
    }

    @Test
    void aValueThatKarafCouldNotReadIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PushSettings.parse(Collections.singletonMap("allowed.endpoints", null)))
                .withMessageContaining("allowed.endpoints has no value");
    }

    @Test
    void configAdminsOwnKeysAndListsAreUnderstood() {
        assertThat(PushSettings.parse(Map.of(
                        "service.pid",
                        PushSettings.PID,
                        "felix.fileinstall.filename",
                        "x",
                        ":org.apache.felix.configadmin.revision:",
                        2L,
                        "Pusher.target",
                        "(component.name=*)",
                        "allowed.endpoints",
                        new String[] {"a", "b"})))
                .isEqualTo(PushSettings.parse(Map.of("allowed.endpoints", List.of("a", "b"))))
                .isEqualTo(PushSettings.parse(Map.of("allowed.endpoints", "a, b,")));
    }

    @Test
    void pausesDoubleToTenSecondsUnlessASleepIsSet() {
        Retries backOff = Retries.of(Map.of());

        assertThat(backOff.pauseAfter(1)).isBetween(Duration.ofMillis(75), Duration.ofMillis(100));
        assertThat(backOff.pauseAfter(4)).isBetween(Duration.ofMillis(600), Duration.ofMillis(800));
        assertThat(backOff.pauseAfter(1L << 40)).isBetween(Duration.ofMillis(7_500), Duration.ofSeconds(10));
        assertThat(backOff.exhausted(1L << 40)).isFalse();
        assertThat(backOff.outlived(Duration.ofDays(14))).isFalse();
        assertThat(Retries.of(Map.of("retry_sleep_duration", "60")).pauseAfter(9))
                .hasSeconds(60);
    }
}
