package io.belfry.log.ratis;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.internal.LogSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ProtoUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowerAppendTest {
    private static final RaftPeerId LEADER = RaftPeerId.valueOf("node-1");
    private static final RaftPeerId FOLLOWER = RaftPeerId.valueOf("node-2");

    private final RaftGroup group = RaftGroup.valueOf(
            RaftGroupId.randomId(),
            Stream.of(LEADER, FOLLOWER)
                    .map(id -> RaftPeer.newBuilder().setId(id).build())
                    .toList());

    @TempDir
    Path folder;

    /** A leader sends such a pair whenever it goes back after a refusal, and has more entries by then. */
    @Test
    void aFollowerHoldsAllThatItConfirmsOfTwoRequestsWithTheSameFirstEntry() throws IOException {
        try (RaftServer follower = follower()) {
            follower.start();
            for (long first = 0; first < 100; first += 4) {
                var shorter = append(follower, first, first);
                var longer = append(follower, first, first + 3);

                assertThat(shorter.join().getMatchIndex()).isEqualTo(first);
                assertThat(longer.join().getMatchIndex()).isEqualTo(first + 3);
                assertThat(follower.getDivision(group.getGroupId()).getRaftLog().getFlushIndex())
                        .isEqualTo(first + 3);
            }
        }
    }

    @Test
    void aRepeatedRequestWaitsForItsEntriesToBeSyncedAndANewOneDoesNot() throws IOException {
        try (RaftServer follower = follower()) {
            follower.start();
            RaftLog log = follower.getDivision(group.getGroupId()).getRaftLog();
            for (long index = 0; index < 25; index++) {
                assertThat(InboundFilter.awaitSync(log, index)).isTrue();
                var first = append(follower, index, index);

                assertThat(InboundFilter.awaitSync(log, index)).isTrue();
                assertThat(log.getFlushIndex()).isEqualTo(index);
                first.join();
            }
        }
    }

    private RaftServer follower() throws IOException {
        var settings = new LogSettings(
                "default",
                folder,
                folder,
                "belfry",
                FOLLOWER.toString(),
                List.of(),
                Optional.empty(),
                List.of(),
                1 << 20,
                Optional.empty());
        GroupProperties properties = RatisTuning.server(settings, null);
        RatisTuning.prepareGroup(properties, settings, true);
        return RaftServer.newBuilder()
                .setServerId(FOLLOWER)
                .setGroup(group)
                .setProperties(properties)
                .setOption(RaftStorage.StartupOption.FORMAT)
                .setStateMachine(new BaseStateMachine())
                .build();
    }

    private CompletableFuture<AppendEntriesReplyProto> append(RaftServer follower, long first, long last)
            throws IOException {
        var request = AppendEntriesRequestProto.newBuilder();
        if (first > 0) {
            request.setPreviousLog(TermIndex.valueOf(1, first - 1).toProto());
        }
        return follower.appendEntriesAsync(request.setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(LEADER.toByteString())
                        .setReplyId(FOLLOWER.toByteString())
                        .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(group.getGroupId())))
                .setLeaderTerm(1)
                .setLeaderCommit(-1)
                .addAllEntries(LongStream.rangeClosed(first, last)
                        .mapToObj(FollowerAppendTest::entry)
                        .toList())
                .build());
    }

    private static LogEntryProto entry(long index) {
        return LogEntryProto.newBuilder()
                .setTerm(1)
                .setIndex(index)
                .setStateMachineLogEntry(StateMachineLogEntryProto.newBuilder()
                        .setClientId(ClientId.randomId().toByteString())
                        .setLogData(ByteString.copyFromUtf8("entry")))
                .build();
    }
}
