package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.Nodes.socketOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import io.belfry.testkit.internal.contract.Seat;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SafetyTest {
    @RegisterExtension
    final Nodes nodes = new Nodes();

    private final Seat a = Seat.vacant("a");

    @Test
    void onlyTheMemberPortIsOpenAndAClientIsTurnedAway() throws IOException {
        nodes.start(a);
        var client = new ClientConfig().setClusterName("test").setProperty("hazelcast.logging.type", "none");
        client.getNetworkConfig()
                .addAddress(socketOf(a))
                .getAutoDetectionConfig()
                .setEnabled(false);
        client.getConnectionStrategyConfig().getConnectionRetryConfig().setClusterConnectTimeoutMillis(0);

        assertThat(a.takenPorts()).containsExactly(a.port() + 1);
        assertThatThrownBy(() -> HazelcastClient.newHazelcastClient(client).shutdown())
                .hasMessageContaining("Unable to connect");
    }

    @Test
    void noClassIsReadByJavaDeserialization() throws IOException {
        var serialization = nodes.start(a).hazelcast().getSerializationService();

        for (Object value : List.of(Duration.ZERO, Locale.ROOT)) {
            var data = serialization.toData(value);
            assertThatThrownBy(() -> serialization.toObject(data))
                    .isInstanceOf(HazelcastSerializationException.class)
                    .hasMessageContaining("is not allowed");
        }
    }

    @Test
    void aMembersErrorAnswerArrivesAsTextAndStillSaysWhetherToAskAgain() throws IOException {
        var serialization = nodes.start(a).hazelcast().getSerializationService();

        Object notYet = serialization.toObject(serialization.toData(new RetryableHazelcastException("not yet")));
        Object no = serialization.toObject(serialization.toData(new IllegalStateException("no")));

        assertThat(notYet).isInstanceOf(RetryableHazelcastException.class);
        assertThat(no).isExactlyInstanceOf(HazelcastException.class).asString().endsWith("IllegalStateException: no");
    }
}
