package io.belfry.shard.internal;

import io.belfry.spi.ClusterPlan;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.LeaderElectionManagementRequest;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ExitUtils;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of Ratis's server. Until it holds the shard, it only tells others so. Safe for any thread. */
final class Engine implements AutoCloseable {
    static {
        // Ratis would end the whole JVM over a taken port.
        ExitUtils.disableSystemExit();
    }

    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final int MAX_CALLERS = 16;

    /** Long enough for a member to restart. */
    private static final long ABSENCE_MILLIS = 60_000;

    private final ExecutorService callers = new ThreadPoolExecutor(
            0, MAX_CALLERS, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Shard::thread, (task, pool) -> {});
    private final RaftServer server;
    private final Replica replica;
    private final Peers peers;
    private final Abstention abstention;
    private volatile RaftServer.@Nullable Division division;

    /** Ratis starts no election for a replica that became a candidate while they were paused. */
    private volatile boolean stuck;

    private boolean paused;

    /** Since when it has been unable to take part in an election. For the keeper's thread. */
    private OptionalLong wedgedSince = OptionalLong.empty();

    private Engine(RaftServer server, Replica replica, Peers peers, Abstention abstention) {
        this.abstention = abstention;
        this.server = server;
        this.replica = replica;
        this.peers = peers;
    }

    static Engine start(Peers peers, @Nullable Identity identity, Replica replica) throws IOException {
        ShardSettings settings = peers.settings();
        Abstention abstention = new Abstention(new Folder(settings.folder()), settings.isAlone());
        RaftServer.Builder builder = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(settings.memberName()))
                .setProperties(Tuning.server(
                        settings, settings.isAlone() ? null : freeSocket(settings), abstention.isActive()))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStateMachine(replica);
        if (!settings.isAlone()) {
            Parameters parameters = Tuning.tls(settings);
            GrpcConfigKeys.Server.setServicesCustomizer(
                    parameters, (services, types) -> services.intercept(abstention));
            builder.setParameters(parameters);
        }
        if (identity != null) {
            builder.setGroup(identity.group(settings));
        }
        Engine engine = new Engine(builder.build(), replica, peers, abstention);
        try {
            engine.learnAddresses();
            engine.server.start();
            if (identity != null) {
                engine.division = engine.server.getDivision(identity.groupId());
                engine.pauseElectionsIfAbstaining();
            }
            return engine;
        } catch (IOException | RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    /** Ratis keeps the first address that it hears for a name, so the settings win over those in the log. */
    void learnAddresses() {
        ShardSettings settings = peers.settings();
        server.getServerRpc().addRaftPeers(settings.peers(settings.others()));
    }

    void hold(Identity identity) throws IOException {
        abstention.begin();
        server.groupManagement(GroupManagementRequest.newAdd(
                peers.client(), server.getId(), peers.nextCall(), identity.group(peers.settings()), false));
        division = server.getDivision(identity.groupId());
        pauseElectionsIfAbstaining();
    }

    Abstention abstention() {
        return abstention;
    }

    /** Ratis refuses this until the replica knows that it is a member, which one with a new disk learns from the leader. */
    synchronized void pauseElectionsIfAbstaining() {
        try {
            if (abstention.isActive() && !paused && division != null) {
                paused = server.leaderElectionManagement(LeaderElectionManagementRequest.newPause(
                                peers.client(), server.getId(), requireGroup(), peers.nextCall()))
                        .isSuccess();
            }
        } catch (IOException e) {
            LOG.trace("Elections cannot be paused yet.", e);
        }
    }

    synchronized void resumeElections() throws IOException {
        if (paused) {
            checked(server.leaderElectionManagement(LeaderElectionManagementRequest.newResume(
                    peers.client(), server.getId(), requireGroup(), peers.nextCall())));
            stuck = held().filter(held -> held.getInfo().isCandidate()).isPresent();
        }
    }

    Replica replica() {
        return replica;
    }

    Peers peers() {
        return peers;
    }

    Optional<RaftGroupId> group() {
        return held().map(held -> held.getMemberId().getGroupId());
    }

    Roll roll() {
        return held().map(held -> Roll.of(held.getRaftConf())).orElse(Roll.EMPTY);
    }

    long term() {
        return held().map(held -> held.getInfo().getCurrentTerm()).orElse(0L);
    }

    /** Whether it leads, and has applied all that earlier leaders committed. */
    boolean isLeader() {
        RaftServer.Division held = division;
        return held != null && held.getInfo().isLeaderReady();
    }

    Optional<String> leader() {
        return held().filter(held -> held.getInfo().isAlive()
                        && !held.getInfo().isCandidate()
                        && !isCutOff(held)
                        && leaderSilenceMillis(held) < Tuning.CUT_OFF_MILLIS)
                .map(held -> held.getInfo().getLeaderId())
                .map(RaftPeerId::toString);
    }

    /** As the leader: the members that it sends the log to. */
    List<String> followers() {
        return held().stream()
                .flatMap(held -> followersOf(held).stream())
                .map(follower -> follower.getId().getId().toStringUtf8())
                .toList();
    }

    /**
     * As the leader: whether the draft should wait, since a follower still needs the log that it would replace, or the
     * last snapshot, and that is less to send than all of the machine's files.
     */
    boolean sparesAFollower() {
        RaftServer.Division held = division;
        long[] next = held == null ? null : held.getInfo().getFollowerNextIndices();
        if (held == null || next == null) {
            return false;
        }
        List<ServerRpcProto> followers = followersOf(held);
        return IntStream.range(0, Math.min(next.length, followers.size()))
                .anyMatch(i -> followers.get(i).getLastRpcElapsedTimeMs() < ABSENCE_MILLIS
                        && replica.isLogCheaperFrom(next[i]));
    }

    /** Ratis closes a replica that has lost its vote, and takes up or lays down a vote only as it starts. */
    boolean needsRestart(boolean caughtUp) {
        RaftServer.Division held = division;
        if (held == null) {
            return server.getLifeCycleState().isClosingOrClosed();
        }
        Roll roll = roll();
        String self = server.getId().toString();
        return stuck
                || lasts(countsACallForGood(held)
                        || (caughtUp && isHalfStarted(held) && roll.voters().contains(self)))
                || !held.getInfo().isAlive()
                || (held.getInfo().isListener() ? roll.voters() : roll.nonVoters()).contains(self);
    }

    /** Returns once the batch is committed and the leader has applied it. After an exception, it may be or not. */
    Batch.Answer append(String leader, ByteString batch) throws IOException {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(peers.client())
                .setCallId(peers.nextCall())
                .setServerId(RaftPeerId.valueOf(leader))
                .setGroupId(requireGroup())
                .setType(RaftClientRequest.writeRequestType())
                .setMessage(Message.valueOf(batch))
                .build();
        // The server would pass it through a pool of its own, which may never answer once it has closed.
        RaftClientReply reply = isSelf(request) && division instanceof RaftClientAsynchronousProtocol own
                ? call(() -> own.submitClientRequestAsync(request).get())
                : call(() -> peers.send(request));
        return Batch.Answer.decode(checked(reply).getMessage().getContent());
    }

    /** Asks the leader for a change. One that takes long goes on after the exception. */
    void changeRoll(Roll from, Roll to) throws IOException {
        String leader = leader().orElseThrow(() -> new IOException("the shard has no leader"));
        var request = new SetConfigurationRequest(
                peers.client(),
                RaftPeerId.valueOf(leader),
                requireGroup(),
                peers.nextCall(),
                from.changeTo(to, peers.settings()));
        checked(call(
                () -> isSelf(request) ? server.setConfigurationAsync(request).get() : peers.send(request)));
    }

    /** As the leader: a voter that answers and needs no snapshot, if there is one. */
    Optional<String> heir() {
        RaftServer.Division held = division;
        long[] next = held == null ? null : held.getInfo().getFollowerNextIndices();
        if (held == null || next == null) {
            return Optional.empty();
        }
        List<ServerRpcProto> followers = followersOf(held);
        return IntStream.range(0, Math.min(next.length, followers.size()))
                .filter(i -> next[i] > held.getRaftLog().getStartIndex()
                        && followers.get(i).getLastRpcElapsedTimeMs() < Tuning.CUT_OFF_MILLIS)
                .mapToObj(i -> followers.get(i).getId().getId().toStringUtf8())
                .filter(roll().voters()::contains)
                .findAny();
    }

    /** As the leader: hands its office to a voter or, without one, lays it down so that an election follows. */
    void stepDown(@Nullable String heir) throws IOException {
        long timeout = Tuning.CALL.toLong(TimeUnit.MILLISECONDS);
        var request = new TransferLeadershipRequest(
                peers.client(),
                server.getId(),
                requireGroup(),
                peers.nextCall(),
                heir == null ? null : RaftPeerId.valueOf(heir),
                timeout);
        checked(call(() -> server.transferLeadershipAsync(request).get()));
    }

    /** Has Ratis take over the replica's draft, and purge the log behind it. */
    void adoptSnapshot() throws IOException {
        long timeout = Tuning.CALL.toLong(TimeUnit.MILLISECONDS);
        var request = SnapshotManagementRequest.newCreate(
                peers.client(), server.getId(), requireGroup(), peers.nextCall(), timeout, 1);
        call(() -> server.snapshotManagementAsync(request).get());
    }

    @Override
    public void close() throws IOException {
        replica.retire();
        callers.shutdown();
        try {
            // The server would close it in the background, and the next run needs its lock on the folder.
            held().ifPresent(RaftServer.Division::close);
        } finally {
            server.close();
        }
    }

    private Optional<RaftServer.Division> held() {
        return Optional.ofNullable(division);
    }

    /**
     * Whether it leads without having heard from a majority. Ratis checks that only while nothing is appended, so
     * retries would keep such a leader in office for ever. They stop when no leader is known, and it then steps down.
     */
    private static boolean isCutOff(RaftServer.Division held) {
        if (!held.getInfo().isLeader()) {
            return false;
        }
        List<String> voters = Roll.of(held.getRaftConf()).voters();
        long unheard = followersOf(held).stream()
                .filter(follower -> follower.getLastRpcElapsedTimeMs() > Tuning.CUT_OFF_MILLIS
                        && voters.contains(follower.getId().getId().toStringUtf8()))
                .count();
        return 2 * unheard >= voters.size();
    }

    /**
     * A follower starts no election while Ratis counts a call of its leader's as under way, and a snapshot's chunk that is
     * stale or out of order stays counted for good. If that follower has the longest log, nobody else can win.
     */
    private static boolean countsACallForGood(RaftServer.Division held) {
        return held.getInfo().isFollower()
                && leaderSilenceMillis(held) >= Tuning.ELECTION_MILLIS
                && held.getInfo().getRoleInfoProto().getFollowerInfo().getOutstandingOp() != 0;
    }

    /**
     * A replica with a new disk neither votes nor campaigns until a leader tells it that it has caught up. A leader that
     * has restarted its appender, as after a failed transfer, never does. At its next start it finds itself in its log.
     */
    private static boolean isHalfStarted(RaftServer.Division held) {
        return held.getInfo().getLifeCycleState() == LifeCycle.State.STARTING;
    }

    /** Whether this has held for a second. A sound replica can look wedged for a moment, as when its process was frozen. */
    private boolean lasts(boolean wedged) {
        long now = System.nanoTime();
        wedgedSince = wedged ? OptionalLong.of(wedgedSince.orElse(now)) : OptionalLong.empty();
        return now - wedgedSince.orElse(now) > TimeUnit.SECONDS.toNanos(1);
    }

    /** Zero for one that does not follow. */
    private static long leaderSilenceMillis(RaftServer.Division held) {
        return held.getInfo().isLeader()
                ? 0
                : held.getInfo()
                        .getRoleInfoProto()
                        .getFollowerInfo()
                        .getLeaderInfo()
                        .getLastRpcElapsedTimeMs();
    }

    private static List<ServerRpcProto> followersOf(RaftServer.Division leader) {
        return leader.getInfo().getRoleInfoProto().getLeaderInfo().getFollowerInfoList();
    }

    private RaftGroupId requireGroup() throws IOException {
        return group().orElseThrow(() -> new IOException("this member does not hold the shard"));
    }

    private boolean isSelf(RaftClientRequest request) {
        return request.getServerId().equals(server.getId());
    }

    private static RaftClientReply checked(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) {
            throw new IOException(String.valueOf(reply.getException()), reply.getException());
        }
        return reply;
    }

    /** On a thread that can be given up: even Ratis's asynchronous calls may block for good if its replica closes. */
    private RaftClientReply call(Callable<RaftClientReply> request) throws IOException {
        Future<RaftClientReply> reply = callers.submit(request);
        try {
            return reply.get(Tuning.CALL.getDuration(), Tuning.CALL.getUnit());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(e);
        } finally {
            reply.cancel(true);
        }
    }

    private static InetSocketAddress freeSocket(ShardSettings settings) throws Trouble {
        ClusterPlan plan = settings.requirePlan();
        InetSocketAddress socket;
        try {
            socket = new InetSocketAddress(plan.bindAddress(), plan.self().port() + ShardSettings.PORT_OFFSET);
        } catch (IOException e) {
            throw new Trouble(String.valueOf(e.getMessage()));
        }
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(socket);
            return socket;
        } catch (IOException e) {
            throw new Trouble("It cannot listen on " + socket.getHostString() + ":" + socket.getPort() + " ("
                    + e.getMessage() + "). Free that port, or give this member another address.");
        }
    }
}
