package io.belfry.provider.hazelcast;

import static io.belfry.provider.hazelcast.HazelcastNodes.awaitOneCluster;
import static io.belfry.provider.hazelcast.HazelcastNodes.eventually;
import static io.belfry.provider.hazelcast.HazelcastNodes.plan;
import static io.belfry.provider.hazelcast.HazelcastNodes.socketOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.belfry.testkit.internal.contract.ListedMember;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.ThreadCensus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProblemsTest {
    @RegisterExtension
    final HazelcastNodes nodes = new HazelcastNodes();

    private final LoopbackMember a = LoopbackMember.vacant("a");
    private final LoopbackMember b = LoopbackMember.vacant("b");

    @Test
    void theSecondNodeWithOneNameStaysOutUntilTheFirstHasLeft() throws IOException {
        var twinSeat = LoopbackMember.vacant("b");
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);

        var twin = nodes.start(twinSeat, a);

        for (var node : List.of(first, twin)) {
            eventually(() -> assertThat(onlyProblemOf(node)).contains("both named b", socketOf(b), socketOf(twinSeat)));
        }
        awaitOneCluster(first, second);
        assertThat(twin.reachable).isEmpty();
        assertThat(twin.heardFrom).isEmpty();

        second.session.close();

        awaitOneCluster(first, twin);
        eventually(() -> assertThat(first.reports).hasSize(2).endsWith(List.of()));
    }

    @Test
    void aNodeOfAnotherClusterIsReportedOnce() throws IOException {
        var node = nodes.start(a, b);
        nodes.start(plan("other", b));

        eventually(() -> assertThat(onlyProblemOf(node)).contains(socketOf(b), "belongs to cluster other, not test"));
    }

    @Test
    void aNodeListedUnderAnotherNameJoinsUnderItsOwnAndIsReported() throws IOException {
        var node = nodes.start(a, b);

        awaitOneCluster(node, nodes.start(new LoopbackMember("bee", b.port()), a));

        eventually(() -> assertThat(onlyProblemOf(node)).contains("listed as b, calls itself bee"));
    }

    @Test
    void aHostThatDoesNotResolveIsReportedOnceUntilTheListIsCorrected() throws IOException {
        var node = nodes.start(a, new ListedMember("b", HazelcastNodes.UNRESOLVABLE, b.port()));
        eventually(() -> assertThat(onlyProblemOf(node)).contains("host 1:2:3 of member b does not resolve"));

        node.session.update(plan("test", a, b));

        eventually(() -> assertThat(node.reports).hasSize(2).endsWith(List.of()));
    }

    @Test
    void aTakenPortIsRefusedWithItsAddressAndLeavesNoThread() throws Exception {
        try (var taken = new ServerSocket(a.port() + 1, 1, InetAddress.getLoopbackAddress())) {
            ThreadCensus.assertNoneLeftBy(() -> assertThatIOException()
                    .isThrownBy(() -> nodes.start(a, b))
                    .withMessageContainingAll("cannot listen on " + socketOf(a), "in use"));
        }
    }

    @Test
    void anOwnAddressThatCannotBeListenedOnIsRefused() {
        assertThatIOException()
                .isThrownBy(() -> nodes.start(new ListedMember("a", "0.0.0.0", a.port())))
                .withMessageContaining("names no machine");
        assertThatIOException()
                .isThrownBy(() -> nodes.start(new LoopbackMember("a", 65_535)))
                .withMessageContaining("List a lower port");
    }

    private static String onlyProblemOf(HazelcastNodes.Running node) {
        assertThat(node.reports).hasSize(1);
        assertThat(node.reports.get(0)).hasSize(1);
        return node.reports.get(0).get(0);
    }
}
