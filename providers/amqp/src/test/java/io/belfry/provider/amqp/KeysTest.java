package io.belfry.provider.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import io.belfry.api.admin.Counter;
import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.keys.KeyedBroker;
import io.belfry.testkit.internal.keys.KeysContract;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class KeysTest extends KeysContract {
    private static final String EXCHANGE = "belfry.belfry";

    private final TestBroker broker = TestBroker.shared();

    @Override
    protected DistributedPubSubProxy newProvider() {
        return broker.newProvider();
    }

    @Test
    void anotherUserOfTheBrokerCanNeitherReadNorForgeNorReplay() throws Exception {
        LoopbackMember[] seats = {LoopbackMember.vacant("a"), LoopbackMember.vacant("b")};
        KeyedBroker a = start("a", null, newProvider(), seats);
        KeyedBroker b = start("b", null, newProvider(), seats);
        a.awaitReaching("b");
        List<Delivery> copies = new CopyOnWriteArrayList<>();
        try (Connection connection = logIn()) {
            Channel other = connection.createChannel();
            String queue = EXCHANGE + ".copies";
            other.queueDeclare(queue, false, true, true, null);
            other.queueBind(queue, EXCHANGE, "b");
            other.basicConsume(queue, true, (tag, delivery) -> copies.add(delivery), tag -> {});
            a.say("said-in-the-open");
            Delivery plain = first(copies, copy -> text(copy).contains("said-in-the-open"));

            a.leaveFor(keys().of("a"));
            b.use(keys().of("b"));
            a.awaitReaching("b");
            String secret = "said-in-private".repeat(1_000);
            a.say(secret);
            Delivery sealed = first(copies, copy -> copy.getBody().length > secret.length());
            byte[] altered = sealed.getBody().clone();
            altered[altered.length / 2] ^= 1;
            long unsealed = b.count(Counter.FRAMES_UNSEALED);
            long replayed = b.count(Counter.FRAMES_REPLAYED);

            for (byte[] body : List.of(plain.getBody(), sealed.getBody(), altered)) {
                other.basicPublish(EXCHANGE, "b", sealed.getProperties(), body);
            }

            await().atMost(Duration.ofSeconds(60)).until(() -> b.count(Counter.FRAMES_FORGED) == 1);
            assertThat(b.count(Counter.FRAMES_UNSEALED)).isEqualTo(unsealed + 1);
            assertThat(b.count(Counter.FRAMES_REPLAYED)).isEqualTo(replayed + 1);
            assertThat(copies).noneMatch(copy -> text(copy).contains("said-in-private"));
            a.say("afterwards");
            assertThat(b.heard()).containsExactly("said-in-the-open", secret, "afterwards");
        }
    }

    private Connection logIn() throws Exception {
        BrokerEndpoint endpoint =
                BrokerEndpoint.parse(broker.uri(), TestBroker.USER, broker.password(), InetAddress::getAllByName);
        return endpoint.newFactory().newConnection(endpoint.addresses(AmqpTestPlan.of("belfry", "c")));
    }

    private static Delivery first(List<Delivery> copies, Predicate<Delivery> wanted) {
        await().atMost(Duration.ofSeconds(60)).until(() -> copies.stream().anyMatch(wanted));
        return copies.stream().filter(wanted).findFirst().orElseThrow();
    }

    private static String text(Delivery copy) {
        return new String(copy.getBody(), ISO_8859_1);
    }
}
