package io.belfry.shard.internal;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.belfry.spi.MemberAddress;
import io.belfry.testkit.internal.contract.Seat;
import io.belfry.testkit.internal.contract.SeatingPlan;
import io.belfry.tree.state.TreeMachine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three real replicas, whose keepers move only while the test waits. */
@Tag("ci")
class EnrolmentTest {
    private final List<MemberAddress> seats = List.of(Seat.vacant("a"), Seat.vacant("b"), Seat.vacant("c"));
    private final Map<String, Keeper> keepers = new HashMap<>();

    @TempDir
    Path base;

    @AfterEach
    void stop() {
        keepers.values().forEach(Keeper::close);
    }

    @Test
    void aMemberThatLostItsVoteDuringAnElectionGoesOnToFollow() {
        seats.forEach(seat -> start(seat.name()));
        awaitAll(engine -> engine.roll().voters().size() == 3
                && engine.leader()
                        .map(keepers::get)
                        .map(Keeper::engine)
                        .filter(Engine::isLeader)
                        .isPresent());
        String leader = keepers.get("a").engine().leader().orElseThrow();
        Engine leading = keepers.get(leader).engine();
        Roll all = leading.roll();
        String leaving = all.without(leader).voters().get(0);
        String staying = all.without(leader).voters().get(1);

        keepers.remove(staying).close();
        assertThatIOException().isThrownBy(() -> leading.changeRoll(all, all.without(leaving)));
        keepers.remove(leader).close();
        start(leader);
        start(staying);

        Roll wanted = all.without(leaving).withNonVoter(leaving);
        awaitAll(engine -> engine.roll().equals(wanted));
    }

    private void start(String name) {
        MemberAddress seat = seats.stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow();
        var settings = new ShardSettings(
                base.resolve(name),
                base.resolve(name),
                "belfry",
                name,
                seats,
                Optional.of(new SeatingPlan("belfry", seat, seats)),
                List.of(),
                1 << 20);
        keepers.put(name, new Keeper(settings, new TreeMachine(), new Progress()));
    }

    private void awaitAll(Predicate<Engine> condition) {
        await().atMost(Duration.ofSeconds(60)).pollInSameThread().until(() -> {
            keepers.values().forEach(Keeper::step);
            return keepers.values().stream().map(Keeper::engine).allMatch(each -> each != null && condition.test(each));
        });
    }
}
