package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.awaitOneCluster;
import static io.belfry.provider.akka.AkkaNodes.eventually;
import static io.belfry.provider.akka.AkkaNodes.plan;
import static io.belfry.provider.akka.AkkaNodes.seat;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.contract.ListedMember;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ProblemsTest {
    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.withLinksThatCanBeCut();

    private final ListedMember a = seat("a");
    private final ListedMember b = seat("b");
    private final ListedMember c = seat("c");

    @Test
    void anotherClustersNodeAtAnOldMembersAddressIsIgnoredAndReportedOnce() throws IOException {
        var first = nodes.start(a, b, c);
        var second = nodes.start(b, a, c);
        awaitOneCluster(first, second);
        second.kill(first);

        var foreign = nodes.start(new LoopbackPlan("other", b, List.of(a, b)));

        eventually(() -> assertThat(first.reachable).isEmpty());
        awaitOneCluster(first, nodes.start(c, a, b));
        eventually(() -> assertThat(first.problemReports)
                .containsExactly(List.of(("The node at %s:%d, listed as b, belongs to cluster other, not test, and is"
                                + " ignored. Correct the member list or its cluster name.")
                        .formatted(b.host(), b.port()))));
        assertThat(foreign.reachableReports).isEmpty();
        assertThat(foreign.akka().state().getMembers()).isEmpty();
    }

    @Test
    void theSecondNodeWithOneNameIsLeftOutAndEveryNodeSaysWhy() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        eventually(() -> assertThat(second.akka().selfMember().upNumber()).isLessThan(Integer.MAX_VALUE));

        var twin = nodes.start(seat("b"), a);

        for (AkkaNode node : List.of(first, second, twin)) {
            eventually(() -> assertThat(node.problems)
                    .singleElement()
                    .asString()
                    .startsWith("Two nodes are named b, at %s:%d and at %s:%d."
                            .formatted(
                                    b.host(),
                                    b.port(),
                                    b.host(),
                                    twin.plan.self().port())));
        }
        assertThat(twin.reachableReports).isEmpty();
        awaitOneCluster(first, second);

        twin.session.close();
        eventually(() -> assertThat(first.problems).isEmpty());
        assertThat(first.problemReports).hasSize(2);
    }

    @Test
    void aNodeListedUnderAnotherNameJoinsUnderItsOwnAndIsReported() throws IOException {
        var first = nodes.start(a, new ListedMember("typo", b.host(), b.port()));
        var second = nodes.start(b, a);

        awaitOneCluster(first, second);
        eventually(() -> assertThat(first.problems).singleElement().asString().contains("as typo, calls itself b"));
    }

    @Test
    void aHostThatDoesNotResolveIsReportedOnceUntilTheListIsCorrected() throws IOException {
        var first = nodes.start(a, b, new ListedMember("c", AkkaNodes.UNRESOLVABLE, c.port()));
        var second = nodes.start(b, new ListedMember("a", "localhost", a.port()));
        awaitOneCluster(first, second);
        eventually(() -> assertThat(first.problems)
                .singleElement()
                .asString()
                .startsWith("The host " + AkkaNodes.UNRESOLVABLE + " of member c does not resolve."));

        first.session.update(plan(a, b));

        eventually(() -> assertThat(first.problems).isEmpty());
        assertThat(first.problemReports).hasSize(2);
    }
}
