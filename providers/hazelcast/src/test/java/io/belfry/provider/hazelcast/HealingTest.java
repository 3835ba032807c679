package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.HazelcastNodes.awaitOneCluster;
import static io.belfry.provider.hazelcast.HazelcastNodes.eventually;
import static io.belfry.provider.hazelcast.HazelcastNodes.plan;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.contract.LoopbackMember;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HealingTest {
    @RegisterExtension
    final HazelcastNodes nodes = new HazelcastNodes();

    private final LoopbackMember a = LoopbackMember.vacant("a");
    private final LoopbackMember b = LoopbackMember.vacant("b");
    private final LoopbackMember c = LoopbackMember.vacant("c");

    @Test
    void aNodeThatTheOthersGaveUpOnMovesBackAndTheyStayAsTheyAre() throws IOException {
        var first = nodes.start(a, b, c);
        var second = nodes.start(b, a, c);
        var third = nodes.start(c, a, b);
        awaitOneCluster(first, second, third);

        for (var turn : List.of(List.of(third, first, second), List.of(first, second, third))) {
            var dropped = turn.get(0).hazelcast();
            var kept = List.of(turn.get(1).hazelcast(), turn.get(2).hazelcast());
            turn.get(1).giveUpOn(turn.get(0));
            turn.get(2).giveUpOn(turn.get(0));

            eventually(() -> assertThat(dropped.isRunning()).isFalse());
            awaitOneCluster(first, second, third);
            assertThat(kept).allMatch(node -> node.isRunning());
        }
    }

    @Test
    void twoIslandsMergeOnceAnyNodeOfOneListsAnyOfTheOther() throws IOException {
        var d = LoopbackMember.vacant("d");
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        var third = nodes.start(c, d);
        var fourth = nodes.start(d, c);
        awaitOneCluster(first, second);
        awaitOneCluster(third, fourth);

        second.session.update(plan("test", b, a, d));

        awaitOneCluster(first, second, third, fourth);
    }

    @Test
    void nodesMeetThoughAListedOneTakesConnectionsAndNeverAnswers() throws IOException {
        try (var frozen = new ServerSocket(a.port() + 1, 50, InetAddress.getLoopbackAddress())) {
            awaitOneCluster(nodes.start(b, a, c), nodes.start(c, a, b));
        }
    }

    @Test
    void anInstanceThatStopsByItselfIsReplaced() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);

        first.hazelcast().hazelcastInstance.getLifecycleService().terminate();

        awaitOneCluster(first, second);
    }
}
