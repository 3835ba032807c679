package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.json;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Selectors;
import io.belfry.api.data.Commit;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.PathPattern;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
    @TempDir
    Path base;

    private Members members;

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aListenerThatIsRegisteredBeforeTheShardHasALeaderGetsOneInitialEvent() {
        members = new Members(base, 3, Map.of()).start(1, 2);
        List<DataChangeEvent> heard = new CopyOnWriteArrayList<>();
        var registration = members.data(2)
                .registerDataChangeListener(
                        CONFIG, PathPattern.parse("/a"), heard::add, DataChangeScope.BASE, Selectors.all());
        members.awaitProblem(2, "waits for node-3");
        assertThat(heard).isEmpty();
        assertThatThrownBy(members.data(2)::localSnapshot).hasMessageContaining("no data yet");

        members.start(3);
        join(registration.spread());
        members.put(3, "/a", 1);

        eventually()
                .untilAsserted(
                        () -> assertThat(heard).map(DataChangeEvent::isInitial).containsExactly(true, false));
        assertThat(heard.get(0).created()).isEmpty();
    }

    @Test
    void withoutAMajorityACommitIsUnknownOrFailedByItsDeadlineAndLocalReadsGoOn() {
        members = new Members(base, 3, Map.of()).up();
        int leader = members.leader();
        List<Integer> followers = members.followers();
        members.put(leader, "/kept", 1);
        DataBroker data = members.data(leader);

        followers.forEach(members::stop);
        DataException sent =
                failureOf(data.newTransaction().put(CONFIG, path("/sent"), 1).commit(Duration.ofMillis(300)));
        eventually().until(() -> members.shard(leader).leader().isEmpty());
        DataException unsent =
                failureOf(data.newTransaction().put(CONFIG, path("/unsent"), 1).commit(Duration.ofMillis(300)));

        assertThat(sent.reason()).isEqualTo(Reason.UNKNOWN);
        assertThat(unsent.reason()).isEqualTo(Reason.UNAVAILABLE);
        assertThat(data.localSnapshot().read(CONFIG, path("/"))).contains(json("{'kept':1}"));
        members.start(followers.get(0));
        assertThat(members.get(leader, "/unsent")).isNull();
    }

    @Test
    @Tag("ci")
    void aLoneMemberWithDataGrowsToThreeVotersAndCanThenLeave() {
        members = new Members(base, 3, Map.of("snapshot.log.bytes", 16_384));
        members.list(1, List.of(1));
        members.start(1).put(1, "/old", "x".repeat(20_000));
        members.start(2, 3).awaitProblem(2, "waits for node-1");

        members.list(1, List.of(1, 2, 3));
        members.ready();
        eventually()
                .untilAsserted(() -> assertThat(members.shard(1).nonVoters()).containsExactly("node-2", "node-3"));
        assertThat(members.put(3, "/without-a-vote", 1)).isEqualTo(2);
        assertThat(failureOf(members.replica(2).removeVoter("default", "node-1")))
                .hasMessageContaining("the only voter");
        assertThat(failureOf(members.replica(2).addVoter("default", "node-9")))
                .hasMessageContaining("does not list node-9");

        join(members.replica(1).addVoter("default", "node-2"));
        members.ready();
        join(members.replica(3).addVoter("default", "node-3"));
        members.ready();
        join(members.replica(2).removeVoter("default", "node-1"));
        // Through the leader that has just lost its vote, and whose replica is about to restart.
        assertThat(members.put(1, "/grown", 1)).isEqualTo(3);

        eventually()
                .untilAsserted(() -> assertThat(List.of(
                                members.shard(1).voters(), members.shard(1).nonVoters()))
                        .containsExactly(List.of("node-2", "node-3"), List.of("node-1")));
        members.stop(1);
        assertThat(members.put(2, "/left", 1)).isEqualTo(4);
        assertThat((String) members.get(3, "/old")).hasSize(20_000);
    }

    @Test
    @Tag("ci")
    void aReplicaWhoseFolderIsMovedAwayWhileItRunsGetsItsDataAgain() throws IOException {
        members = new Members(base, 3, Map.of()).up();
        members.put(3, "/ours", 1);

        members.moveAway(3);

        eventually().until(() -> Files.exists(members.folder(3).resolve("replica.properties")));
        members.ready();
        assertThat(members.get(3, "/")).isEqualTo(json("{'ours':1}"));
    }

    @Test
    @Tag("ci")
    void aMemberWithAnotherClustersDataStaysOutUntilItsFolderIsMovedAwayAndThenVotes() throws IOException {
        members = new Members(base, 3, Map.of()).up();
        members.put(1, "/ours", 1);
        members.stop(3);
        members.moveAway(3);
        members.list(3, List.of(3));
        members.start(3).put(3, "/theirs", 1);

        members.stop(2);
        members.list(3, List.of(1, 2, 3));
        members.awaitProblem(3, "another cluster's data", "move that folder away");
        assertThat(members.shard(1).isStopped()).isFalse();
        members.stop(1, 3);
        members.start(3).awaitProblem(3, "another cluster's data");
        members.start(1, 2);
        assertThatThrownBy(members.data(3)::localSnapshot).hasMessageContaining("another cluster's data");
        assertThat(members.get(1, "/")).isEqualTo(json("{'ours':1}"));

        members.moveAway(3);
        members.ready().stop(1);
        assertThat(members.get(3, "/")).isEqualTo(json("{'ours':1}"));
    }

    @Test
    void aReadThatWasNotAwaitedStillGuardsItsCommit() {
        members = new Members(base, 1, Map.of()).up();
        members.put(1, "/counter", 0);
        DataBroker data = members.data(1);

        for (int round = 0; round < 200; round++) {
            DataTransaction blind = data.newTransaction();
            CompletionStage<Optional<Object>> seen = blind.read(CONFIG, path("/counter"));
            CompletionStage<Commit> rival = data.newTransaction()
                    .put(CONFIG, path("/counter"), round + 1)
                    .commit();
            boolean committed =
                    join(blind.put(CONFIG, path("/counter"), -1).commit().handle((commit, failure) -> failure == null));
            join(rival);

            // The rival's commit comes first, so the other may follow only if it saw that.
            assertThat(committed).isEqualTo(join(seen).equals(Optional.of(round + 1)));
        }
    }

    @Test
    void aTakenPortIsReportedAndUsedOnceItIsFree() throws IOException {
        members = new Members(base, 2, Map.of());
        try (var taken = new ServerSocket(members.port(2), 1, InetAddress.getLoopbackAddress())) {
            members.start(1, 2).awaitProblem(2, "cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }

        assertThat(members.put(1, "/a", 1)).isOne();
    }
}
