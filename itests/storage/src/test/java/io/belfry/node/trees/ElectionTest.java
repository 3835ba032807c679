package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.admin.ShardView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.io.grpc.CallOptions;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.ClientCalls;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A majority that runs must commit, whatever became of the snapshots that were sent to it. */
class ElectionTest {
    @TempDir
    Path base;

    @Test
    @Tag("ci")
    void followersThatHaveRefusedAChunkOfASnapshotStillElectALeader() throws InterruptedException {
        try (Members members = new Members(base, 3, Map.of()).up()) {
            members.put(1, "/before", 1);
            int leader = members.leader();
            List<Integer> followers = members.followers();
            for (int follower : followers) {
                sendChunkOutOfOrder(members, leader, follower);
            }

            members.stop(leader);

            assertThat(members.put(followers.get(0), "/after", 2)).isEqualTo(2);
        }
    }

    @Test
    @Tag("long")
    void theSurvivorsCommitEachTimeThatTheLeaderGoesAfterAFollowerHasGotANewDisk() throws IOException {
        try (Members members = new Members(base, 3, Map.of("snapshot.log.bytes", 65_536)).up()) {
            for (int round = 0; round < Integer.getInteger("belfry.rounds", 5); round++) {
                int leader = members.leader();
                int renewed = members.followers().get(round % 2);
                int other = 6 - leader - renewed;
                AtomicBoolean steady = new AtomicBoolean(true);
                var load = CompletableFuture.runAsync(
                        () -> {
                            for (int number = 0; steady.get(); number++) {
                                members.put(other, "/load/" + number % 500, number + "x".repeat(2000));
                            }
                        },
                        task -> new Thread(task).start());

                members.stop(renewed);
                members.moveAway(renewed);
                members.start(renewed).ready();
                eventually().until(() -> members.files(renewed, "abstaining").isEmpty());
                members.stop(leader);

                members.put(renewed, "/round", round);
                steady.set(false);
                join(load);
                assertThat(members.start(leader).ready().get(leader, "/round")).isEqualTo(round);
            }
        }
    }

    /** As a leader does that has given a transfer up while some of its chunks were under way. */
    private static void sendChunkOutOfOrder(Members members, int leader, int follower) throws InterruptedException {
        ShardView shard = members.shard(leader);
        var request = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(ByteString.copyFromUtf8("node-" + leader))
                        .setReplyId(ByteString.copyFromUtf8("node-" + follower))
                        .setRaftGroupId(RaftGroupIdProto.newBuilder()
                                .setId(RaftGroupId.valueOf(UUID.fromString(
                                                shard.clusterId().orElseThrow()))
                                        .toByteString())))
                .setLeaderTerm(shard.term())
                .setSnapshotChunk(InstallSnapshotRequestProto.SnapshotChunkProto.newBuilder()
                        .setRequestIndex(7))
                .build();
        ManagedChannel channel = NettyChannelBuilder.forAddress("127.0.0.1", members.port(follower))
                .usePlaintext()
                .build();
        try {
            var call = RaftServerProtocolServiceGrpc.getInstallSnapshotMethod();
            assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(channel, call, CallOptions.DEFAULT, request))
                    .hasMessageContaining("ignoring request with chunk index 7");
        } finally {
            channel.shutdownNow().awaitTermination(10, TimeUnit.SECONDS);
        }
    }
}
