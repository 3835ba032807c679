package io.belfry.provider.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.rabbitmq.client.Address;
import java.io.IOException;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These tests open no socket and look up no name. */
class EndpointTest {
    private static final AmqpTestPlan SAFE = AmqpTestPlan.of("belfry", "a");

    @Test
    void openNamesEverySettingThatIsMissing() {
        assertThatIOException()
                .isThrownBy(() -> new AmqpPubSubProxy(null, "belfry", " ").open(SAFE, new AmqpNode()))
                .withMessageContaining("io.belfry.amqp lacks uri, password.");
    }

    @ParameterizedTest
    @CsvSource({
        "amqp://broker, broker, 5672, /",
        "amqp://broker/, broker, 5672, /",
        "amqp://broker:7/%2F, broker, 7, /",
        "AMQPS://broker/a%20b, broker, 5671, a b",
        "amqp://[::1]:7/prod, [::1], 7, prod"
    })
    void aUriGivesHostPortAndVirtualHost(String uri, String host, int port, String virtualHost) throws IOException {
        BrokerEndpoint endpoint = remote(uri);

        assertThat(endpoint.host()).isEqualTo(host);
        assertThat(endpoint.port()).isEqualTo(port);
        assertThat(endpoint.virtualHost()).isEqualTo(virtualHost);
        assertThat(endpoint.toString()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp://user:s3cret@broker/",
                "amqp://user:12/s3cret@broker",
                "amqp://user:s3cret %@broker",
                "amqp://user:s3cret",
                "amqp://broker/?password=s3cret",
                "amqp://broker/#s3cret",
                "amqp://broker/a s3cret",
                "amqp://broker:70000/s3cret",
                "amqp://broker:0/s3cret",
                "http://broker/s3cret",
                "s3cret"
            })
    void aBadUriIsRefusedAndNotRepeated(String uri) {
        assertThatIOException()
                .isThrownBy(() -> remote(uri))
                .withMessageContaining("The setting uri of io.belfry.amqp")
                .withMessageNotContaining("s3cret")
                .withNoCause();
    }

    @Test
    void plainAmqpBeyondLoopbackNeedsTheInsecureSetting() throws IOException {
        BrokerEndpoint plain = remote("amqp://broker");

        assertThatIOException().isThrownBy(() -> plain.addresses(SAFE)).withMessageContaining("insecure.network=true");
        assertThat(plain.addresses(new AmqpTestPlan("belfry", SAFE.self(), true)))
                .contains(new Address("192.0.2.1", 5672));
    }

    @Test
    void amqpsNeedsNoSuchSetting() throws IOException {
        assertThat(remote("amqps://broker").addresses(SAFE)).containsExactly(new Address("broker", 5671));
    }

    private static BrokerEndpoint remote(String uri) throws IOException {
        return BrokerEndpoint.parse(uri, "belfry", "s3cret", host -> new InetAddress[] {
            InetAddress.getLoopbackAddress(), InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1})
        });
    }
}
