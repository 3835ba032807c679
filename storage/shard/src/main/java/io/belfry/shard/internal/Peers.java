package io.belfry.shard.internal;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.client.RaftClientRpc;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.protocol.GroupInfoRequest;
import org.apache.ratis.protocol.GroupListReply;
import org.apache.ratis.protocol.GroupListRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.jspecify.annotations.Nullable;

/** Calls to the other members' Raft servers, each of which ends within seconds. Safe for any thread. */
final class Peers implements AutoCloseable {
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    /** Made on first use, so that a member that is alone never loads gRPC. */
    private @Nullable RaftClientRpc rpc;

    private volatile ShardSettings settings;
    private boolean closed;

    Peers(ShardSettings settings) {

        this.settings = settings;
    }

    void update(ShardSettings next) {
        settings = next;
    }

    ShardSettings settings() {
        return settings;
    }

    ClientId client() {
        return client;
    }

    long nextCall() {
        return calls.incrementAndGet();
    }

    /** The ids of the shards that each of these members holds. One that does not answer is left out. */
    Map<String, List<RaftGroupId>> holdings(Collection<String> members) {
        Map<String, List<RaftGroupId>> holdings = new TreeMap<>();
        for (String member : members) {
            ask(new GroupListRequest(client, RaftPeerId.valueOf(member), RaftGroupId.emptyGroupId(), nextCall()))
                    .ifPresent(reply -> holdings.put(member, ((GroupListReply) reply).getGroupIds()));
        }
        return holdings;
    }

    Optional<GroupInfoReply> info(String member, RaftGroupId group) {
        return ask(new GroupInfoRequest(client, RaftPeerId.valueOf(member), group, nextCall()))
                .map(GroupInfoReply.class::cast);
    }

    RaftClientReply send(RaftClientRequest request) throws IOException {
        RaftClientRpc open = rpc();
        open.addRaftPeers(settings.peer(request.getServerId().toString()));
        try {
            return open.sendRequest(request);
        } catch (IOException | RuntimeException e) {
            // gRPC would wait ever longer before it tried that address again.
            open.handleException(request.getServerId(), e, true);
            throw e instanceof IOException failure ? failure : new IOException(e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (rpc != null) {
            rpc.close();
        }
    }

    private Optional<RaftClientReply> ask(RaftClientRequest request) {
        try {
            return Optional.of(send(request));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private synchronized RaftClientRpc rpc() throws IOException {
        if (closed) {
            throw new IOException("The replica has stopped.");
        }
        if (rpc == null) {
            rpc = new GrpcFactory(Tuning.tls(settings)).newRaftClientRpc(client, Tuning.client());
        }
        return rpc;
    }
}
