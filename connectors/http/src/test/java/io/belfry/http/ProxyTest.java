package io.belfry.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.http.access.AccessKeys;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests as a proxy that ends TLS passes them on. */
@ExtendWith(AwsFixture.class)
class ProxyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            X-Forwarded-Proto | https                            | https
            X-Forwarded-Proto | HTTPS, http                      | https
            X-Forwarded-Proto | http                             | http
            Forwarded         | for=192.0.2.1;proto=https;by=lb  | https
            Forwarded         | proto=http, proto=https          | http
            """)
    void aQueuesUrlHasTheSchemeThatTheClientUsed(String header, String value, String scheme) {
        assertThat(Protocol.JSON
                        .request("GetQueueUrl", "'QueueName':'jobs'")
                        .sign()
                        .header(header, value)
                        .send()
                        .values("QueueUrl"))
                .containsExactly(AwsFixture.QUEUE.replace("http", scheme));
    }

    @Test
    void aProxyOnLoopbackMayPassAnUnsignedBody() {
        unsigned().send().ok();

        assertThat(AwsFixture.stored()).containsExactly("m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1             | 200
            fd00::/8, 126.0.0.0/7 | 200
            127.0.0.2             | 403
            126.0.0.0/8 ::/0      | 403
            ''                    | 403
            """)
    void onlyTheListedProxiesAreBelieved(String proxies, int status) {
        AccessKeys keys = AccessKeys.parse(
                Map.of("key.all.secret", AwsFixture.SECRET, "key.all.rights", "publish", "proxies", proxies));
        AwsFixture.ROUTES.set(
                Optional.of(new AwsRoutes(AwsFixture.TOPICS, AwsFixture.BUCKETS, keys, AwsFixture.ACCOUNTS)));

        assertThat(unsigned().send().status()).isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "proxy.example", "10.0.0.0/33", "10.0.0.0/", "10.0.0.256"})
    void aProxyIsNamedByItsAddress(String proxies) {
        assertThatThrownBy(() -> AccessKeys.parse(Map.of("proxies", proxies))).hasMessageContaining("IP addresses");
    }

    private static Request unsigned() {
        return Request.publish("m").withoutPayloadSigning().sign().header("X-Forwarded-Proto", "https");
    }
}
