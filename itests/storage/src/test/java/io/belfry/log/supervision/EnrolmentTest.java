package io.belfry.log.supervision;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.ratis.RaftMembership;
import io.belfry.log.ratis.RaftReplica;
import io.belfry.log.ratis.RatisServer;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.spi.MemberAddress;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import io.belfry.tree.state.TreeMachine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real replicas, whose supervisors move only while the test waits. */
@Tag("ci")
class EnrolmentTest {
    private final List<MemberAddress> seats =
            List.of(LoopbackMember.vacant("a"), LoopbackMember.vacant("b"), LoopbackMember.vacant("c"));
    private final Map<String, ReplicaSupervisor> supervisors = new HashMap<>();

    @AutoClose
    private final ThreadPlatform platform = new ThreadPlatform();

    @TempDir
    Path base;

    @AfterEach
    void stop() {
        supervisors.values().forEach(ReplicaSupervisor::close);
    }

    @Test
    void aMemberThatLostItsVoteDuringAnElectionGoesOnToFollow() {
        seats.forEach(seat -> start(seat.name()));
        awaitAll(replica -> replica.membership().voters().size() == 3
                && replica.leader()
                        .map(supervisors::get)
                        .flatMap(ReplicaSupervisor::replica)
                        .filter(RaftReplica::isLeader)
                        .isPresent());
        String leader = supervisors.get("a").replica().orElseThrow().leader().orElseThrow();
        RaftReplica leading = supervisors.get(leader).replica().orElseThrow();
        RaftMembership all = leading.membership();
        String leaving = all.without(leader).voters().get(0);
        String staying = all.without(leader).voters().get(1);

        supervisors.remove(staying).close();
        assertThatIOException().isThrownBy(() -> leading.changeMembers(all, all.without(leaving)));
        supervisors.remove(leader).close();
        start(leader);
        start(staying);

        RaftMembership wanted = all.without(leaving).withNonVoter(leaving);
        awaitAll(replica -> replica.membership().equals(wanted));
    }

    private void start(String name) {
        MemberAddress seat = seats.stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow();
        var settings = new LogSettings(
                "default",
                base.resolve(name),
                base.resolve(name),
                "belfry",
                name,
                seats,
                Optional.of(new LoopbackPlan("belfry", seat, seats)),
                List.of(),
                1 << 20,
                Optional.empty());
        supervisors.put(
                name,
                new ReplicaSupervisor(
                        new RatisServer(platform),
                        settings,
                        new TreeMachine(),
                        new AppliedIndex(() -> {}),
                        platform,
                        () -> {}));
    }

    private void awaitAll(Predicate<RaftReplica> condition) {
        await().atMost(Duration.ofSeconds(60)).pollInSameThread().until(() -> {
            supervisors.values().forEach(ReplicaSupervisor::step);
            return supervisors.values().stream()
                    .allMatch(each -> each.replica().filter(condition).isPresent());
        });
    }
}
