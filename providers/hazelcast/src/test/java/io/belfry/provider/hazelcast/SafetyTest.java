package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.HazelcastNodes.socketOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import com.hazelcast.spi.exception.RetryableHazelcastException;
import io.belfry.spi.ClusterPlan;
import io.belfry.testkit.internal.contract.LoopbackMember;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SafetyTest {
    @RegisterExtension
    final HazelcastNodes nodes = new HazelcastNodes();

    private final LoopbackMember a = LoopbackMember.vacant("a");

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

    /** Says whether it has been read. */
    private static final class Canary implements Serializable {
        private static final long serialVersionUID = 1;
        static final AtomicBoolean READ = new AtomicBoolean();

        private Object readResolve() {
            READ.set(true);
            return this;
        }
    }

    @Test
    void noSerializerThatHazelcastRegistersByItselfReadsAJavaObject() throws IOException {
        var serialization = nodes.start(a).hazelcast().getSerializationService();
        var stream = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(stream)) {
            out.writeObject(new Canary());
        }
        int jetsJobObject = -301;

        for (int type : List.of(jetsJobObject, SerializationConstants.JAVA_DEFAULT_TYPE_SERIALIZABLE)) {
            var data = ByteBuffer.allocate(9 + stream.size()).putInt(0).putInt(type);
            (type == jetsJobObject ? data.put((byte) 1) : data).put(stream.toByteArray());

            assertThatThrownBy(() -> serialization.toObject(new HeapData(data.array())))
                    .isInstanceOf(HazelcastSerializationException.class);
            assertThat(Canary.READ).isFalse();
        }
    }

    @Test
    void keysDoNotLetItsPortLeaveLoopback() {
        var plan = (ClusterPlan) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ClusterPlan.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("unsecuredBindAddress")) {
                        throw new IOException("Set insecure.network.");
                    }
                    return method.invoke(HazelcastNodes.plan("test", a), arguments);
                });

        assertThatThrownBy(() ->
                        new HazelcastPubSubProxy().open(plan, new RosterTest()).close())
                .hasMessage("Set insecure.network.");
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
