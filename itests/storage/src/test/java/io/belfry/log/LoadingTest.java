package io.belfry.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.grpc.RaftServerProtocolServiceGrpc;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.io.grpc.ManagedChannel;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyChannelBuilder;
import org.apache.ratis.thirdparty.io.grpc.stub.StreamObserver;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadingTest {
    @Test
    void aReplicaThatIsBeingLoadedTakesNoSnapshotAndThenStarts(@TempDir Path base) {
        try (LogMembers members = new LogMembers(base, false)) {
            List<LogMembers.Replica> replicas = members.openAll("default");
            members.await(
                    "a snapshot",
                    () -> replicas.get(1).propose("x".repeat(4000)).join().length > 0
                            && replicas.get(0).log().status(List.of()).snapshotIndex() > 0);
            UUID cluster = UUID.fromString(
                    replicas.get(0).log().status(List.of()).clusterId().orElseThrow());
            members.stop(replicas.get(0));
            var loading = new CompletableFuture<Void>();
            var loaded = new CompletableFuture<Void>();
            var machine = new WordsMachine();
            machine.onRestore = () -> {
                loading.complete(null);
                loaded.join();
            };
            LogMembers.Replica restarted = members.open(0, "default", machine);
            members.await("the replica to be loading", loading::isDone);

            ManagedChannel channel = NettyChannelBuilder.forAddress("127.0.0.1", members.port(0))
                    .usePlaintext()
                    .proxyDetector(address -> null)
                    .build();
            try {
                CompletableFuture<String> answer = offerSnapshot(channel, cluster);
                members.await("an answer", answer::isDone);
                assertThat(answer.join()).contains("is not running");
            } finally {
                loaded.complete(null);
                channel.shutdownNow();
            }
            members.await("the replica to be ready", restarted.log()::isReady);
        }
    }

    private static CompletableFuture<String> offerSnapshot(ManagedChannel channel, UUID cluster) {
        var answer = new CompletableFuture<String>();
        RaftServerProtocolServiceGrpc.newStub(channel)
                .installSnapshot(new StreamObserver<>() {
                    @Override
                    public void onNext(InstallSnapshotReplyProto reply) {
                        answer.complete(reply.toString());
                    }

                    @Override
                    public void onError(Throwable refusal) {
                        answer.complete(refusal.toString());
                    }

                    @Override
                    public void onCompleted() {
                        answer.complete("nothing");
                    }
                })
                .onNext(InstallSnapshotRequestProto.newBuilder()
                        .setServerRequest(RaftRpcRequestProto.newBuilder()
                                .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(RaftGroupId.valueOf(cluster)))
                                .setRequestorId(ByteString.copyFromUtf8("node-2"))
                                .setReplyId(ByteString.copyFromUtf8("node-1")))
                        .build());
        return answer;
    }
}
