package io.belfry.log.ratis;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.ratis.client.impl.ClientProtoUtils;
import org.apache.ratis.proto.RaftProtos.RaftClientRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.ReadIndexReplyProto;
import org.apache.ratis.proto.RaftProtos.ReadIndexRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * On the leader: gives the commit index, once a majority has answered heartbeats that were sent after the call. Ratis would let
 * a read share heartbeats that were sent before it, which a leader that was frozen meanwhile must not trust. So Ratis is asked
 * for one index at a time, and the reads that come meanwhile share the next. Safe for any thread.
 */
final class LeaderReadIndex {
    private final Executor executor;
    private final Heartbeats heartbeats;
    private @Nullable CompletableFuture<Long> next;
    private boolean underWay;

    LeaderReadIndex(Executor executor, Heartbeats heartbeats) {
        this.heartbeats = heartbeats;
        this.executor = executor;
    }

    /** The body of a replica's request for the read index: its name and its current term. */
    static ByteString question(RaftServer.Division asker) {
        return ByteString.copyFromUtf8(
                witness(asker.getId().toString(), asker.getInfo().getCurrentTerm()));
    }

    CompletableFuture<Long> ask(RaftServer.Division leader, ByteString question) {
        long term = leader.getInfo().getCurrentTerm();
        if (leader.getInfo().isLeaderReady()) {
            long committed = leader.getRaftLog().getLastCommittedIndex();
            if (makesAMajority(leader, committed, term, question.toStringUtf8())
                    && leader.getInfo().getCurrentTerm() == term) {
                return CompletableFuture.completedFuture(committed);
            }
        }
        CompletableFuture<Long> index;
        synchronized (this) {
            if (next == null) {
                next = new CompletableFuture<>();
            }
            index = next;
        }
        begin(leader);
        return index;
    }

    /**
     * Among up to three voters, another voter that was in this term after its read began makes a majority with the leader. No later
     * leader can then have been elected before the read, and no heartbeat is needed. That holds only for voters that are settled.
     */
    private static boolean makesAMajority(RaftServer.Division leader, long committed, long term, String question) {
        RaftConfiguration configuration = leader.getRaftConf();
        List<String> voters = RaftMembership.of(configuration).voters();
        String self = leader.getId().toString();
        return configuration.getLogEntryIndex() <= committed
                && configuration.getPreviousPeers().isEmpty()
                && voters.size() <= 3
                && voters.contains(self)
                && voters.stream().anyMatch(voter -> !voter.equals(self) && question.equals(witness(voter, term)));
    }

    private static String witness(String member, long term) {
        return member + " " + term;
    }

    private void begin(RaftServer.Division leader) {
        CompletableFuture<Long> index;
        synchronized (this) {
            index = next;
            if (underWay || index == null) {
                return;
            }
            next = null;
            underWay = true;
        }
        var unused = confirm(leader).whenComplete((reply, failure) -> {
            // Ratis forgets a round only after it has called this.
            executor.execute(() -> {
                synchronized (this) {
                    underWay = false;
                }
                begin(leader);
            });
            if (failure == null && reply.getServerReply().getSuccess()) {
                index.complete(reply.getReadIndex());
            } else {
                index.completeExceptionally(new IOException("this member does not lead", failure));
            }
        });
    }

    private CompletableFuture<ReadIndexReplyProto> confirm(RaftServer.Division leader) {
        try {
            if (!leader.getInfo().isLeaderReady()) {
                throw new IOException("it has yet to commit an entry in this term");
            }
            RaftClientRequestProto read = ClientProtoUtils.toRaftClientRequestProto(RaftClientRequest.newBuilder()
                    .setClientId(ClientId.emptyClientId())
                    .setServerId(leader.getId())
                    .setGroupId(leader.getMemberId().getGroupId())
                    .setType(RaftClientRequest.readRequestType())
                    .setMessage(Message.EMPTY)
                    .build());
            CompletableFuture<ReadIndexReplyProto> reply = ((RaftServerAsynchronousProtocol) leader)
                    .readIndexAsync(ReadIndexRequestProto.newBuilder()
                            .setServerRequest(RaftRpcRequestProto.newBuilder()
                                    .setRequestorId(leader.getId().toByteString()))
                            .setClientRequest(read)
                            .build());
            // Ratis sends its heartbeats before it records which replies count, so it can miss fast ones.
            // Without more heartbeats now, the read would wait a second for the next.
            heartbeats.sendNow();
            return reply;
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
