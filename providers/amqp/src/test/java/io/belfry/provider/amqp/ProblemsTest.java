package io.belfry.provider.amqp;

import static io.belfry.provider.amqp.AmqpNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.ProxySession;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProblemsTest {
    @RegisterExtension
    final AmqpNodes nodes = new AmqpNodes();

    @Test
    void aWrongPasswordIsNamedAndNotShown() throws Exception {
        AmqpNode a = nodes.start(
                AmqpTestPlan.of(nodes.cluster, "a"),
                new AmqpPubSubProxy(nodes.broker.uri(), TestBroker.USER, "s3cret"));

        a.awaitProblem("refused the login of belfry", "password");
        assertThat(a.everyProblem).singleElement().asString().doesNotContain("s3cret");
    }

    @Test
    void aVirtualHostThatIsMissingIsNamed() throws Exception {
        nodes.start("a", nodes.broker.uri() + "-typo").awaitProblem("belfry-typo", "virtual host exists");
    }

    @Test
    void aHostThatDoesNotResolveIsNamedUntilItDoes() throws Exception {
        AtomicBoolean known = new AtomicBoolean();
        String uri = nodes.broker.uri().replace("127.0.0.1", "broker.invalid");
        BrokerEndpoint endpoint = BrokerEndpoint.parse(uri, TestBroker.USER, nodes.broker.password(), host -> {
            if (!known.get()) {
                throw new UnknownHostException(host);
            }
            return InetAddress.getAllByName("127.0.0.1");
        });
        AmqpNode a = new AmqpNode();
        nodes.start("b");

        try (ProxySession session = AmqpSession.open(endpoint, AmqpTestPlan.of(nodes.cluster, "a"), a)) {
            a.awaitProblem("broker.invalid does not resolve");
            known.set(true);
            a.awaitReachable("b");
            a.awaitNoProblem();
        }
    }

    @Test
    void aSecondNodeOfOneNameIsToldOnceAndStaysOutUntilTheFirstLeaves() throws Exception {
        AmqpNode a = nodes.start("a");
        AmqpNode first = nodes.start("b");
        a.awaitReachable("b");

        TcpRelay relay = nodes.relay();
        AmqpNode second = nodes.start("b", relay.uri());
        second.awaitProblem("already has a member named b", "member.name");
        second.send("a", "from the second");
        eventually(() -> assertThat(relay.connections).hasValueGreaterThan(2));
        a.send("b", "to the first");

        first.awaitFrame("a: to the first");
        assertThat(second.everyProblem).hasSize(1);
        assertThat(second.views).isEmpty();
        assertThat(a.views).hasSize(1);
        assertThat(a.frames).isEmpty();

        first.session.close();
        second.awaitReachable("a");
        second.awaitNoProblem();
    }

    @Test
    void clustersWithDifferentNamesDoNotMeet() throws Exception {
        AmqpNode a = nodes.start("a");
        AmqpNode otherA = nodes.start(AmqpTestPlan.of(nodes.cluster + "-2", "a"), nodes.broker.newProvider());
        nodes.start(AmqpTestPlan.of(nodes.cluster + "-2", "c"), nodes.broker.newProvider());
        otherA.awaitReachable("c");

        nodes.start("b");

        a.awaitReachable("b");
        assertThat(a.views).noneMatch(view -> view.contains("c"));
        assertThat(otherA.views).noneMatch(view -> view.contains("b"));
    }
}
