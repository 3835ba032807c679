package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.runtime.internal.Platform;
import io.belfry.spi.ClusterPlan;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;

/** The one Ratis server, and so the one port, that a member's replicas share. It runs while any of them does. Safe for any thread. */
public final class RatisServer {
    static {
        // Ratis would end the whole JVM over a taken port.
        ExitUtils.disableSystemExit();
    }

    private static final int ID_BYTES = 16;

    /** By {@link GroupIds#keyOf}. */
    private final Map<RaftGroupId, RaftReplica> replicas = new ConcurrentHashMap<>();

    private final Executor threads;
    private final MemberChannels channels;
    private volatile Function<byte[], CompletableFuture<byte[]>> handler =
            request -> CompletableFuture.failedFuture(new IOException("it has yet to start"));

    private @Nullable RaftServer server;
    private @Nullable LogSettings running;

    public RatisServer(Platform platform) {
        threads = platform.listeners();
        channels = new MemberChannels(threads);
    }

    /** As {@link io.belfry.log.internal.LogHost#serve}. */
    public void serve(Function<byte[], CompletableFuture<byte[]>> storage) {
        handler = storage;
    }

    /** As {@link io.belfry.log.internal.LogHost#call}. */
    public CompletableFuture<byte[]> call(String member, byte[] request, Duration deadline) {
        return channels.call(MemberService.STORAGE, member, request, deadline);
    }

    /** Ends the connections to other members. The server has ended with its last replica. */
    public void close() {
        channels.configure(null);
    }

    /** Takes a request to the leader of a placed shard, on another member. */
    CompletableFuture<byte[]> askLeader(String member, RaftGroupId group, boolean writes, ByteString content) {
        ByteString request = group.toByteString()
                .concat(ByteString.copyFrom(new byte[] {(byte) (writes ? 1 : 0)}))
                .concat(content);
        return channels.call(
                MemberService.LEADER,
                member,
                request.toByteArray(),
                Duration.ofMillis(RatisTuning.CALL.toLong(TimeUnit.MILLISECONDS)));
    }

    private CompletableFuture<byte[]> answerAsLeader(byte[] bytes) {
        ByteString request = UnsafeByteOperations.unsafeWrap(bytes);
        RaftGroupId group = RaftGroupId.valueOf(request.substring(0, ID_BYTES));
        RaftReplica replica = replicaOf(group);
        return replica == null || !replica.group().equals(Optional.of(group))
                ? CompletableFuture.failedFuture(new IOException("it does not hold the shard"))
                : replica.submit(request.byteAt(ID_BYTES) == 1, request.substring(ID_BYTES + 1))
                        .thenApply(CommandBatch.Answer::encode);
    }

    /** If the running server does not suit the settings it is replaced, which the other replicas notice as a restart. */
    synchronized RaftServer attach(LogSettings settings) throws IOException {
        if (server != null
                && (server.getLifeCycleState().isClosingOrClosed()
                        || !settings.sharesServerWith(requireNonNull(running)))) {
            stop();
        }
        if (server == null) {
            server = start(settings);
        }
        learnAddresses(settings);
        return server;
    }

    /** Ratis keeps the first address that it hears for a name, so the settings win over those in the log. */
    synchronized void learnAddresses(LogSettings settings) {
        if (server != null) {
            running = settings;
            channels.configure(settings);
            server.getServerRpc().addRaftPeers(PeerClient.addressesOf(settings, settings.others()));
        }
    }

    void register(RaftReplica replica) throws ReplicaFailure {
        String shard = replica.peers().settings().shard();
        if (replicas.putIfAbsent(GroupIds.keyOf(shard), replica) != null) {
            throw new ReplicaFailure("This member already runs a replica of the shard " + shard + ".");
        }
    }

    /** Loads a replica's log and snapshot, and starts it. */
    synchronized RaftServer.Division add(RaftServer to, RaftGroup group, PeerClient peers) throws IOException {
        boolean anyAbstains =
                replicas.values().stream().anyMatch(each -> each.abstention().isActive());
        RatisTuning.prepareGroup((GroupProperties) to.getProperties(), peers.settings(), anyAbstains);
        to.groupManagement(GroupManagementRequest.newAdd(peers.client(), to.getId(), peers.nextCall(), group, false));
        return to.getDivision(group.getGroupId());
    }

    synchronized void detach(RaftReplica replica) throws IOException {
        replicas.values().remove(replica);
        if (replicas.isEmpty()) {
            stop();
        }
    }

    private void stop() throws IOException {
        try (RaftServer ending = server) {
            server = null;
        }
    }

    private RaftServer start(LogSettings settings) throws IOException {
        RaftServer.Builder builder = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(settings.memberName()))
                .setProperties(RatisTuning.server(settings, settings.isAlone() ? null : freeSocket(settings)))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStateMachineRegistry(
                        group -> requireNonNull(replicaOf(group)).machine());
        if (!settings.isAlone()) {
            Parameters parameters = RatisTuning.tls(settings);
            GrpcConfigKeys.Server.setServicesCustomizer(
                    parameters,
                    (services, types) -> services.addService(MemberService.of(
                                    Map.of(
                                            MemberService.LEADER,
                                            this::answerAsLeader,
                                            MemberService.STORAGE,
                                            request -> handler.apply(request)),
                                    threads))
                            .intercept(new InboundFilter(this::replicaOf)));
            builder.setParameters(parameters);
        }
        RaftServer started = builder.build();
        try {
            started.start();
            return started;
        } catch (IOException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    private @Nullable RaftReplica replicaOf(RaftGroupId group) {
        return replicas.get(GroupIds.keyOf(group));
    }

    private static InetSocketAddress freeSocket(LogSettings settings) throws ReplicaFailure {
        ClusterPlan plan = settings.requirePlan();
        InetSocketAddress socket;
        try {
            socket = new InetSocketAddress(plan.bindAddress(), plan.self().port() + LogSettings.PORT_OFFSET);
        } catch (IOException e) {
            throw new ReplicaFailure(String.valueOf(e.getMessage()));
        }
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(socket);
            return socket;
        } catch (IOException e) {
            throw new ReplicaFailure("It cannot listen on " + socket.getHostString() + ":" + socket.getPort() + " ("
                    + e.getMessage() + "). Free that port, or give this member another address.");
        }
    }
}
