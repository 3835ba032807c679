package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.failureOf;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.admin.Counter;
import io.belfry.api.data.DataException.Reason;
import io.belfry.testkit.internal.keys.RecordingRelay;
import io.belfry.testkit.internal.keys.TestKeys;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupListRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.SAME_THREAD)
class ShardKeysTest {
    private static TestKeys keys;

    @TempDir
    Path base;

    private Members members;

    @BeforeAll
    static void makeKeys(@TempDir Path folder) throws Exception {
        keys = TestKeys.create(folder, "node-1", "node-2", "node-3");
    }

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void aNodeWithoutKeysOrWithAnothersGetsNothingOfTheShardUntilItHasItsOwn() throws Exception {
        members = new Members(base, 3, Map.of("first.voters", "node-1, node-2"));
        giveKeys(1, 2);
        members.start(1, 2, 3);
        members.put(1, "/a", "from the first");
        members.put(2, "/b", "from the second");

        assertThatThrownBy(() -> askInTheClear(1)).hasMessageContaining("UNAVAILABLE");
        assertThat(keys.isStrangerTurnedAway(members.port(1))).isTrue();
        assertThat(keys.isLetIn("node-3", members.port(1))).isTrue();
        members.awaitProblem(3, "has no data yet", "waits for node-1, node-2");

        members.host(3)
                .set("keys", TestKeys.create(base.resolve("other"), "node-3").of("node-3"));
        eventually().until(() -> refusals(3) >= 2 && refusals(members.leader()) > 0);
        assertThat(members.shard(3).clusterId()).isEmpty();
        assertThat(members.shard(1).nonVoters()).isEmpty();

        giveKeys(3);
        assertThat(members.get(3, "/b")).isEqualTo("from the second");
        members.put(3, "/c", "from the third");
        assertThat(members.get(1, "/c")).isEqualTo("from the third");
    }

    @Test
    void aShardKeepsItsDataAsItGetsKeysAndThenARelayReadsNothing() throws Exception {
        members = new Members(base, 2, Map.of());
        try (RecordingRelay toFirst = new RecordingRelay(members.port(1));
                RecordingRelay toSecond = new RecordingRelay(members.port(2))) {
            members.host(1).set("members", list(members.port(1), toSecond.port()));
            members.host(2).set("members", list(toFirst.port(), members.port(2)));
            members.up().put(1, "/open", "said-in-the-open");
            askInTheClear(1);

            giveKeys(1, 2);
            for (int number : new int[] {1, 2}) {
                eventually().ignoreExceptions().until(() -> keys.isLetIn("node-3", members.port(number)));
            }
            long before = toFirst.bytes() + toSecond.bytes();
            String secret = "said-in-private".repeat(10_000);
            members.put(1, "/first", secret);
            members.put(2, "/second", secret);

            assertThat(members.get(2, "/open")).isEqualTo("said-in-the-open");
            assertThat(members.get(2, "/first")).isEqualTo(secret);
            assertThat(toFirst.bytes() + toSecond.bytes() - before).isGreaterThan(3L * secret.length());
            assertThat(toFirst.saw("said-in-the-open") || toSecond.saw("said-in-the-open"))
                    .isTrue();
            assertThat(toFirst.saw("said-in-private") || toSecond.saw("said-in-private"))
                    .isFalse();
        }
    }

    @Test
    void keysThatCannotBeUsedStopTheReplicaAndOpenNoPort() {
        members = new Members(base, 2, Map.of());
        members.host(1).set("keys", keys.of("node-2"));

        members.start(1).awaitProblem(1, "replica is stopped", "it is for the member node-2, and this is node-1");

        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), members.port(1)).close())
                .isInstanceOf(ConnectException.class);
        assertThat(failureOf(members.data(1)
                                .newTransaction()
                                .put(CONFIG, path("/a"), 1)
                                .commit())
                        .reason())
                .isEqualTo(Reason.UNAVAILABLE);
    }

    private void giveKeys(int... numbers) {
        for (int number : numbers) {
            members.host(number).set("keys", keys.of("node-" + number));
        }
    }

    private long refusals(int number) {
        return members.host(number).broker().view().counters().get(Counter.CERTIFICATES_REFUSED);
    }

    /** Asks which shards a member holds, with Ratis's own client and no TLS. */
    private void askInTheClear(int number) throws IOException {
        ClientId client = ClientId.randomId();
        RaftPeer peer = RaftPeer.newBuilder()
                .setId("node-" + number)
                .setAddress("127.0.0.1:" + members.port(number))
                .build();
        try (var rpc = new GrpcFactory(new Parameters()).newRaftClientRpc(client, new RaftProperties())) {
            rpc.addRaftPeers(peer);
            rpc.sendRequest(new GroupListRequest(client, peer.getId(), RaftGroupId.emptyGroupId(), 1));
        }
    }

    private static String list(int firstShardPort, int secondShardPort) {
        return "node-1=127.0.0.1:" + (firstShardPort - 2) + ",node-2=127.0.0.1:" + (secondShardPort - 2);
    }
}
