package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.awaitOneCluster;
import static io.belfry.provider.akka.AkkaNodes.eventually;
import static io.belfry.provider.akka.AkkaNodes.plan;
import static io.belfry.provider.akka.AkkaNodes.seat;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.contract.ListedMember;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These mostly wait for heartbeats to be missed, so they wait side by side. */
@Execution(ExecutionMode.CONCURRENT)
class HealingTest {
    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.withLinksThatCanBeCut();

    private final ListedMember a = seat("a");
    private final ListedMember b = seat("b");
    private final ListedMember c = seat("c");
    private final ListedMember d = seat("d");

    @Test
    void aNodeThatOnlyOneMemberKnowsOfReachesAllUnderItsName() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);

        var unlisted = nodes.start(c, a);

        awaitOneCluster(first, second, unlisted);
    }

    @Test
    void eachNodeInTurnReturnsUnderItsAddress() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);

        first.session.close();
        first = nodes.start(first.plan);
        awaitOneCluster(first, second);

        second.kill(first);
        second = nodes.start(second.plan);
        awaitOneCluster(first, second);
    }

    @Test
    @Tag("ci")
    void aLoneSurvivorKeepsItsActorSystemAndLetsTheKilledReturnOneByOne() throws IOException {
        var first = nodes.start(a, b, c);
        var second = nodes.start(b, a, c);
        var survivor = nodes.start(c, a, b);
        awaitOneCluster(first, second, survivor);
        long uid = survivor.uid();

        first.kill(second, survivor);
        second.kill(survivor);
        eventually(() -> assertThat(survivor.reachable).isEmpty());

        var secondAgain = nodes.start(second.plan);
        awaitOneCluster(secondAgain, survivor);
        awaitOneCluster(nodes.start(first.plan), secondAgain, survivor);
        assertThat(survivor.uid()).isEqualTo(uid);
    }

    @Test
    void aNodeThatWasCutOffComesBackAsItIs() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        var uids = List.of(first.uid(), second.uid());

        first.cutFrom(second);
        eventually(() -> assertThat(List.of(first, second)).allMatch(node -> node.reachable.isEmpty()));
        first.reconnectTo(second);

        awaitOneCluster(first, second);
        assertThat(List.of(first.uid(), second.uid())).isEqualTo(uids);
    }

    @Test
    void aDownedNodeReturnsWithANewActorSystem() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        long downed = second.uid();

        first.akka().down(second.address());

        eventually(() -> assertThat(second.uid()).isNotEqualTo(downed));
        awaitOneCluster(first, second);
    }

    @Test
    @Tag("ci")
    void twoSidesThatRemovedEachOtherMerge() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        first.cutFrom(second);
        eventually(() -> assertThat(List.of(first, second)).allMatch(node -> node.reachable.isEmpty()));
        first.akka().down(second.address());
        second.akka().down(first.address());
        eventually(() -> assertThat(List.of(first, second))
                .allSatisfy(node -> assertThat(node.akka().state().getMembers()).hasSize(1)));

        first.reconnectTo(second);

        awaitOneCluster(first, second);
    }

    @Test
    void islandsMergeOnceOneListNamesTheOther() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        var third = nodes.start(c, d);
        var fourth = nodes.start(d, c);
        awaitOneCluster(first, second);
        awaitOneCluster(third, fourth);

        first.session.update(plan(a, b, c));

        awaitOneCluster(first, second, third, fourth);
    }
}
