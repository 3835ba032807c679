package io.belfry.provider.hazelcast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.cluster.Member;
import com.hazelcast.instance.impl.Node;
import io.belfry.spi.MemberAddress;
import io.belfry.spi.ProxyListener;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens sessions on loopback, and closes them after the test. */
final class HazelcastNodes implements AfterEachCallback {
    /** A broken IPv6 literal, which fails to resolve without a query leaving the machine. */
    static final String UNRESOLVABLE = "1:2:3";

    static final class Running implements ProxyListener {
        final String name;
        final HazelcastSession session;
        final Set<String> heardFrom = ConcurrentHashMap.newKeySet();
        final AtomicInteger frames = new AtomicInteger();
        final List<List<String>> reports = new CopyOnWriteArrayList<>();
        volatile Set<String> reachable = Set.of();

        Running(LoopbackPlan plan) throws IOException {
            name = plan.self().name();
            session = HazelcastSession.open(plan, this);
        }

        Node hazelcast() {
            return session.engine().orElseThrow().node();
        }

        /** Does what Hazelcast does when a member's heartbeats stay away. */
        void giveUpOn(Running other) {
            var cluster = hazelcast().getClusterService();
            for (Member member : cluster.getMembers()) {
                if (Profile.of(member).orElseThrow().name().equals(other.name)) {
                    cluster.suspectMember(member, "The test says so", true);
                }
            }
        }

        @Override
        public void onReachable(Set<String> members) {
            reachable = members;
        }

        @Override
        public void onFrame(String member, byte[] frame) {
            heardFrom.add(member);
            frames.incrementAndGet();
        }

        @Override
        public void onProblems(List<String> problems) {
            reports.add(problems);
        }
    }

    private final List<Running> started = new ArrayList<>();

    static LoopbackPlan plan(String cluster, MemberAddress self, MemberAddress... others) {
        return new LoopbackPlan(
                cluster, self, Stream.concat(Stream.of(self), Stream.of(others)).toList());
    }

    static String socketOf(MemberAddress member) {
        return member.host() + ":" + (member.port() + 1);
    }

    Running start(MemberAddress self, MemberAddress... others) throws IOException {
        return start(plan("test", self, others));
    }

    Running start(LoopbackPlan plan) throws IOException {
        var node = new Running(plan);
        started.add(node);
        return node;
    }

    static void eventually(Runnable assertion) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(assertion::run);
    }

    /** Waits until each of the nodes reaches exactly the others, and has had a frame from each. */
    static void awaitOneCluster(Running... nodes) {
        Stream.of(nodes).forEach(node -> node.heardFrom.clear());
        eventually(() -> {
            for (Running node : nodes) {
                node.reachable.forEach(member -> node.session.send(member, new byte[1]));
            }
            for (Running node : nodes) {
                var others = Stream.of(nodes)
                        .filter(other -> !other.equals(node))
                        .map(other -> other.name)
                        .toList();
                assertThat(node.reachable).containsExactlyInAnyOrderElementsOf(others);
                assertThat(node.heardFrom).containsAll(others);
            }
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        started.forEach(node -> node.session.close());
    }
}
