package io.belfry.log.ratis;

import io.belfry.log.proposal.CommandBatch;
import io.belfry.log.proposal.EntryFragments;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * Takes one replica's batches, and its requests for the read index, to the leader. The default shard's go as Ratis's
 * client sends them, which every release answers. Those of placed shards share one connection. Safe for any thread.
 */
record LeaderRequests(
        RatisServer host,
        PeerClient peers,
        BoundedCalls calls,
        RaftServer.Division division,
        RatisStateMachine machine) {
    CompletableFuture<CommandBatch.Answer> ask(String leader, boolean writes, ByteString content) {
        if (leader.equals(peers.settings().memberName())) {
            return submit(writes, content);
        }
        return isPlaced()
                ? host.askLeader(leader, division.getMemberId().getGroupId(), writes, content)
                        .thenApply(CommandBatch.Answer::decode)
                : calls.start(
                        () -> peers.stream(request(RaftPeerId.valueOf(leader), writes, content)),
                        LeaderRequests::answerIn);
    }

    /** Hands a request to this replica, which refuses it unless it leads. */
    CompletableFuture<CommandBatch.Answer> submit(boolean writes, ByteString content) {
        return calls.start(
                () -> writes && isPlaced() && content.size() > EntryFragments.BYTES
                        ? submitInFragments(content)
                        : submitWhole(writes, content),
                LeaderRequests::answerIn);
    }

    /** Ratis appends each before the call returns, so the lock keeps two batches' fragments apart. The last has the results. */
    private CompletableFuture<RaftClientReply> submitInFragments(ByteString batch) throws IOException {
        List<byte[]> fragments = EntryFragments.split(
                ThreadLocalRandom.current().nextLong(), machine.prefixFor(batch), batch.toByteArray());
        synchronized (calls) {
            for (byte[] fragment : fragments.subList(0, fragments.size() - 1)) {
                var unused = submitWhole(true, UnsafeByteOperations.unsafeWrap(fragment));
            }
            return submitWhole(true, UnsafeByteOperations.unsafeWrap(fragments.get(fragments.size() - 1)));
        }
    }

    /** The server would pass it through a pool of its own, which may never answer once it has closed. */
    private CompletableFuture<RaftClientReply> submitWhole(boolean writes, ByteString content) throws IOException {
        return ((RaftClientAsynchronousProtocol) division)
                .submitClientRequestAsync(request(division.getId(), writes, content));
    }

    /** The read index is asked for as a stale read, which Ratis passes straight to {@link RatisStateMachine#queryStale}. */
    private RaftClientRequest request(RaftPeerId leader, boolean writes, ByteString content) {
        return RaftClientRequest.newBuilder()
                .setClientId(peers.client())
                .setCallId(peers.nextCall())
                .setServerId(leader)
                .setGroupId(division.getMemberId().getGroupId())
                .setType(writes ? RaftClientRequest.writeRequestType() : RaftClientRequest.staleReadRequestType(0))
                .setMessage(Message.valueOf(content))
                .build();
    }

    private boolean isPlaced() {
        return peers.settings().placement().isPresent();
    }

    private static CommandBatch.Answer answerIn(RaftClientReply reply) throws IOException {
        return CommandBatch.Answer.decode(
                RaftReplica.checked(reply).getMessage().getContent().toByteArray());
    }
}
