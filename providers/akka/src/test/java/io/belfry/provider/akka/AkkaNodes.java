package io.belfry.provider.akka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.MemberAddress;
import io.belfry.testkit.internal.contract.ListedMember;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts nodes on free loopback ports, and closes them after the test. */
final class AkkaNodes implements AfterEachCallback {
    /** A broken IPv6 literal, which fails to resolve without a query leaving the machine. */
    static final String UNRESOLVABLE = "1:2:3";

    private final List<AkkaNode> started = new ArrayList<>();
    private final boolean cuttable;

    private AkkaNodes(boolean cuttable) {
        this.cuttable = cuttable;
    }

    static AkkaNodes asShipped() {
        return new AkkaNodes(false);
    }

    static AkkaNodes withLinksThatCanBeCut() {
        return new AkkaNodes(true);
    }

    static ListedMember seat(String name) {
        LoopbackMember vacant = LoopbackMember.vacant(name);
        return new ListedMember(name, vacant.host(), vacant.port());
    }

    static LoopbackPlan plan(MemberAddress self, MemberAddress... others) {
        var members = new ArrayList<>(List.of(others));
        members.add(self);
        return new LoopbackPlan("test", self, members);
    }

    AkkaNode start(MemberAddress self, MemberAddress... others) throws IOException {
        return start(plan(self, others));
    }

    AkkaNode start(LoopbackPlan plan) throws IOException {
        var node = new AkkaNode(plan, cuttable);
        started.add(node);
        return node;
    }

    AkkaNode start(LoopbackPlan plan, String settings) throws IOException {
        var node = new AkkaNode(plan, settings);
        started.add(node);
        return node;
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreException(IllegalStateException.class)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion);
    }

    /** Waits until each of the nodes reaches exactly the others, and a frame has gone each way between them. */
    static void awaitOneCluster(AkkaNode... nodes) {
        byte[] token = UUID.randomUUID().toString().getBytes(UTF_8);
        eventually(() -> {
            for (AkkaNode node : nodes) {
                node.reachable.forEach(member -> node.session.send(member, token));
            }
            for (AkkaNode node : nodes) {
                var others =
                        new HashSet<>(Arrays.stream(nodes).map(AkkaNode::name).toList());
                others.remove(node.name());
                assertThat(node.reachable).as("reachable from " + node.name()).isEqualTo(others);
                assertThat(node.frames)
                        .filteredOn(received -> Arrays.equals(received.frame(), token))
                        .extracting(AkkaNode.Received::member)
                        .containsAll(others);
            }
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        started.forEach(node -> node.session.close());
    }
}
