package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.spi.ClusterPlan;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;

/** The one Ratis server, and so the one port, that a member's replicas share. It runs while any of them does. Safe for any thread. */
public final class RatisServer {
    static {
        // Ratis would end the whole JVM over a taken port.
        ExitUtils.disableSystemExit();
    }

    /** By {@link GroupIds#keyOf}. */
    private final Map<RaftGroupId, RaftReplica> replicas = new ConcurrentHashMap<>();

    private @Nullable RaftServer server;
    private @Nullable LogSettings running;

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
        RatisTuning.prepareGroup(to.getProperties(), peers.settings(), anyAbstains);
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
                    parameters, (services, types) -> services.intercept(new InboundFilter(this::replicaOf)));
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
