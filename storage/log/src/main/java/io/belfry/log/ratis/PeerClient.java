package io.belfry.log.ratis;

import io.belfry.log.internal.LogSettings;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.jspecify.annotations.Nullable;

/** Calls to the other members' Raft servers, each of which ends within seconds. Safe for any thread. */
public final class PeerClient implements AutoCloseable {
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();
    private final Set<RaftPeerId> unanswered = ConcurrentHashMap.newKeySet();

    /** Made on first use, so that a member that is alone never loads gRPC. */
    private @Nullable RaftClientRpc rpc;

    private volatile LogSettings settings;
    private boolean closed;

    public PeerClient(LogSettings settings) {

        this.settings = settings;
    }

    public void update(LogSettings next) {
        settings = next;
    }

    public LogSettings settings() {
        return settings;
    }

    ClientId client() {
        return client;
    }

    long nextCall() {
        return calls.incrementAndGet();
    }

    static List<RaftPeer> addressesOf(LogSettings settings, Collection<String> members) {
        return members.stream()
                .map(member -> {
                    RaftPeer.Builder peer = RaftPeer.newBuilder().setId(member);
                    settings.members().stream()
                            .filter(listed -> listed.name().equals(member))
                            .forEach(listed -> peer.setAddress(
                                    (listed.host().contains(":") ? "[" + listed.host() + "]" : listed.host()) + ":"
                                            + (listed.port() + LogSettings.PORT_OFFSET)));
                    return peer.build();
                })
                .toList();
    }

    /** The group that each of these members holds for this shard, if any. One that does not answer is left out. */
    public Map<String, List<RaftGroupId>> holdings(Collection<String> members) {
        Map<String, List<RaftGroupId>> holdings = new TreeMap<>();
        RaftGroupId shard = GroupIds.keyOf(settings.shard());
        for (String member : members) {
            ask(new GroupListRequest(client, RaftPeerId.valueOf(member), shard, nextCall()))
                    .ifPresent(reply -> holdings.put(
                            member,
                            ((GroupListReply) reply)
                                    .getGroupIds().stream()
                                            .filter(group ->
                                                    GroupIds.keyOf(group).equals(shard))
                                            .toList()));
        }
        return holdings;
    }

    public Optional<GroupInfoReply> info(String member, RaftGroupId group) {
        return ask(new GroupInfoRequest(client, RaftPeerId.valueOf(member), group, nextCall()))
                .map(GroupInfoReply.class::cast);
    }

    RaftClientReply send(RaftClientRequest request) throws IOException {
        RaftClientRpc open = rpc();
        open.addRaftPeers(addressesOf(settings, List.of(request.getServerId().toString())));
        try {
            return open.sendRequest(request);
        } catch (IOException | RuntimeException e) {
            // gRPC would wait ever longer before it tried that address again.
            open.handleException(request.getServerId(), e, true);
            throw e instanceof IOException failure ? failure : new IOException(e);
        }
    }

    /** Like {@link #send}, over a stream that stays open. One that has failed is made anew by the next call. */
    CompletableFuture<RaftClientReply> stream(RaftClientRequest request) throws IOException {
        RaftClientRpc open = rpc();
        RaftPeerId member = request.getServerId();
        open.addRaftPeers(addressesOf(settings, List.of(member.toString())));
        if (!unanswered.add(member)) {
            open.handleException(member, new IOException("the last call was not answered"), true);
        }
        return open.sendRequestAsyncUnordered(request).thenApply(reply -> {
            unanswered.remove(member);
            return reply;
        });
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
            rpc = new GrpcFactory(RatisTuning.tls(settings)).newRaftClientRpc(client, RatisTuning.client());
        }
        return rpc;
    }
}
