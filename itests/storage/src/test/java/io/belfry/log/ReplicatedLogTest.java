package io.belfry.log;

import static io.belfry.log.LogMembers.LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataException.Reason;
import io.belfry.log.LogMembers.Replica;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.log.internal.ReplicatedLog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of {@link ReplicatedLog}, which Raft and the simulation must both keep. */
@ParameterizedClass(name = "simulated: {0}")
@ValueSource(booleans = {false, true})
class ReplicatedLogTest {
    @Parameter
    boolean simulated;

    @AutoClose
    private LogMembers members;

    private List<Replica> replicas;

    @BeforeEach
    void start(@TempDir Path base) {
        members = new LogMembers(base, simulated);
        replicas = members.openAll("default");
    }

    @Test
    void whatWasAnsweredAnywhereIsSeenAfterABarrierEverywhereAndAReadWritesNothing() {
        for (int round = 0; round < 30; round++) {
            Replica writer = replicas.get(round % 3);
            Replica reader = replicas.get(round / 3 % 3);
            assertThat(members.await(writer.propose("w" + round)))
                    .asString(UTF_8)
                    .isEqualTo(Integer.toString(round + 1));
            members.await(reader.log().readBarrier(LONG));
            assertThat(reader.machine().words).hasSize(round + 1);
        }
        members.await(replicas.get(0).log().proposeAndApply("last".getBytes(UTF_8), LONG));
        assertThat(replicas.get(0).machine().words).endsWith("last");
        ReplicaStatus before = replicas.get(0).log().status(List.of());

        for (int round = 0; round < 30; round++) {
            members.await(replicas.get(round % 3).log().readBarrier(LONG));
        }

        // A new leader writes an entry, and reads that it cannot answer yet may too.
        ReplicaStatus after = replicas.get(0).log().status(List.of());
        assertThat(after.appliedIndex() == before.appliedIndex() || after.term() > before.term())
                .as("%s, then %s", before, after)
                .isTrue();
    }

    /** A follower that had to wait for the leader's next heartbeat each time would not end within the limit. */
    @Test
    void aFollowerAppliesEachCommitWithoutWaitingForAnother() {
        Replica leader = members.leaderOf(replicas);
        ReplicatedLog follower = replicas.get((leader.member() + 1) % 3).log();
        CompletableFuture<byte[]> last = CompletableFuture.completedFuture(null);

        for (int i = 0; i < 200; i++) {
            last = last.thenCompose(before -> follower.proposeAndApply(new byte[1], LONG));
        }

        assertThat(members.await(last)).asString(UTF_8).isEqualTo("200");
    }

    @Test
    void commandsAreAppliedOnceAndInOrderThroughTheLossOfTheLeaderWhoThenCatchesUp() {
        Replica leader = members.leaderOf(replicas);
        List<Replica> others =
                replicas.stream().filter(each -> !each.equals(leader)).toList();
        others.forEach(each -> each.leadershipChanges().set(0));
        List<String> words =
                IntStream.range(0, 400).mapToObj(n -> n + "x".repeat(200)).toList();
        List<CompletableFuture<byte[]>> answers = new ArrayList<>();

        for (String word : words) {
            answers.add(others.get(0).propose(word));
            if (answers.size() == 100) {
                members.await(answers.get(0));
                members.stop(leader);
            }
        }

        assertThat(members.await(answers.get(399))).asString(UTF_8).isEqualTo("400");
        members.await(
                "the listeners to be told",
                () -> others.stream().allMatch(each -> each.leadershipChanges().get() > 0));
        Replica returned = members.open(leader.member(), "default");
        for (Replica replica : List.of(others.get(0), others.get(1), returned)) {
            members.await(replica.log().readBarrier(LONG));
            assertThat(replica.machine().words).isEqualTo(words);
        }
    }

    @Test
    void withoutAMajorityNothingIsConfirmedOrReadAndWhatFailsForCertainIsNeverApplied() {
        Replica leader = members.leaderOf(replicas);
        List<Replica> others =
                replicas.stream().filter(each -> !each.equals(leader)).toList();
        Duration brief = Duration.ofMillis(300);
        others.forEach(members::stop);

        assertThat(members.failureOf(leader.log().readBarrier(brief)).reason()).isEqualTo(Reason.UNAVAILABLE);
        members.await("the leader to give up", () -> !leader.log().isReady());
        assertThat(members.failureOf(leader.log().propose("refused".getBytes(UTF_8), brief))
                        .reason())
                .isEqualTo(Reason.UNAVAILABLE);
        CompletableFuture<byte[]> patient = leader.log().proposeIdempotent("patient".getBytes(UTF_8));

        members.open(others.get(0).member(), "default");
        members.await(patient);
        members.await(leader.log().readBarrier(LONG));
        assertThat(leader.machine().words).containsOnly("patient");

        members.stop(leader);
        assertThat(members.failureOf(leader.propose("late")).reason()).isEqualTo(Reason.UNAVAILABLE);
    }
}
