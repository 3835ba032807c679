package io.belfry.provider.akka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.MemberAddress;
import io.belfry.testkit.internal.contract.Listed;
import io.belfry.testkit.internal.contract.Seat;
import io.belfry.testkit.internal.contract.SeatingPlan;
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
final class Nodes implements AfterEachCallback {
    /** A broken IPv6 literal, which fails to resolve without a query leaving the machine. */
    static final String UNRESOLVABLE = "1:2:3";

    private final List<Node> started = new ArrayList<>();
    private final boolean cuttable;

    private Nodes(boolean cuttable) {
        this.cuttable = cuttable;
    }

    static Nodes asShipped() {
        return new Nodes(false);
    }

    static Nodes withLinksThatCanBeCut() {
        return new Nodes(true);
    }

    static Listed seat(String name) {
        Seat vacant = Seat.vacant(name);
        return new Listed(name, vacant.host(), vacant.port());
    }

    static SeatingPlan plan(MemberAddress self, MemberAddress... others) {
        var members = new ArrayList<>(List.of(others));
        members.add(self);
        return new SeatingPlan("test", self, members);
    }

    Node start(MemberAddress self, MemberAddress... others) throws IOException {
        return start(plan(self, others));
    }

    Node start(SeatingPlan plan) throws IOException {
        var node = new Node(plan, cuttable);
        started.add(node);
        return node;
    }

    Node start(SeatingPlan plan, String settings) throws IOException {
        var node = new Node(plan, settings);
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
    static void awaitOneCluster(Node... nodes) {
        byte[] token = UUID.randomUUID().toString().getBytes(UTF_8);
        eventually(() -> {
            for (Node node : nodes) {
                node.reachable.forEach(member -> node.session.send(member, token));
            }
            for (Node node : nodes) {
                var others = new HashSet<>(Arrays.stream(nodes).map(Node::name).toList());
                others.remove(node.name());
                assertThat(node.reachable).as("reachable from " + node.name()).isEqualTo(others);
                assertThat(node.frames)
                        .filteredOn(received -> Arrays.equals(received.frame(), token))
                        .extracting(Node.Received::member)
                        .containsAll(others);
            }
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        started.forEach(node -> node.session.close());
    }
}
