package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.ReplicaIdentity;
import io.belfry.log.proposal.CommandBatch;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.LeaderElectionManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This member's replica of one Raft group, from start to stop. Until it has a group, it only tells others so. Safe for any thread. */
public final class RaftReplica implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RaftReplica.class);

    /** Long enough for a member to restart. */
    private static final long ABSENCE_MILLIS = 60_000;

    private final RatisServer host;
    private final BoundedCalls calls;
    private final RatisFaults faults = new RatisFaults();
    private volatile @Nullable RaftServer server;
    private volatile boolean listed;
    private final RatisStateMachine machine;
    private final PeerClient peers;
    private final Abstention abstention;
    private volatile RaftServer.@Nullable Division division;

    /** Ratis starts no election for a replica that became a candidate while they were paused. */
    private volatile boolean stuck;

    private boolean paused;

    private RaftReplica(RatisServer host, RatisStateMachine machine, PeerClient peers, Executor executor) {
        this.host = host;
        this.machine = machine;
        this.peers = peers;
        this.calls = new BoundedCalls(executor);
        this.abstention = new Abstention(
                new ReplicaFolder(peers.settings().folder()), peers.settings().isAlone());
    }

    /** Starts a replica, and loads the group of {@code identity} unless that is null. */
    public static RaftReplica start(
            RatisServer host,
            PeerClient peers,
            @Nullable ReplicaIdentity identity,
            RatisStateMachine machine,
            Executor executor)
            throws IOException {
        RaftReplica started = new RaftReplica(host, machine, peers, executor);
        try {
            host.register(started);
            started.server = host.attach(peers.settings());
            if (identity != null) {
                started.hold(identity);
            }
            started.listed = true;
            return started;
        } catch (IOException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    public void learnAddresses() {
        host.learnAddresses(peers.settings());
    }

    public void hold(ReplicaIdentity identity) throws IOException {
        listed = false;
        abstention.begin();
        RaftGroup group = RaftGroup.valueOf(
                RaftGroupId.valueOf(identity.cluster()), PeerClient.addressesOf(peers.settings(), identity.founders()));
        RaftServer.Division held = host.add(server(), group, peers);
        division = held;
        listed = true;
        pauseElectionsIfAbstaining();
        // Entries that were applied before are committed, so they can be applied again without a leader.
        held.getRaftLog()
                .updateCommitIndex(machine.appliedBefore(), held.getInfo().getCurrentTerm(), false);
    }

    /** Whether Ratis's list of its groups is true for this shard. */
    boolean isListed() {
        return listed;
    }

    public Abstention abstention() {
        return abstention;
    }

    /** Ratis refuses this until the replica knows that it is a member, which one with a new disk learns from the leader. */
    public synchronized void pauseElectionsIfAbstaining() {
        try {
            if (abstention.isActive() && !paused && division != null) {
                paused = server().leaderElectionManagement(LeaderElectionManagementRequest.newPause(
                                peers.client(), server().getId(), requireGroup(), peers.nextCall()))
                        .isSuccess();
            }
        } catch (IOException e) {
            LOG.trace("Elections cannot be paused yet.", e);
        }
    }

    synchronized void resumeElections() throws IOException {
        if (paused) {
            checked(server().leaderElectionManagement(LeaderElectionManagementRequest.newResume(
                    peers.client(), server().getId(), requireGroup(), peers.nextCall())));
            stuck = held().filter(held -> held.getInfo().isCandidate()).isPresent();
        }
    }

    public RatisStateMachine machine() {
        return machine;
    }

    public ReplicaSnapshots snapshots() {
        return machine.snapshots();
    }

    public PeerClient peers() {
        return peers;
    }

    public Optional<RaftGroupId> group() {
        return held().map(held -> held.getMemberId().getGroupId());
    }

    public RaftMembership membership() {
        return held().map(held -> RaftMembership.of(held.getRaftConf())).orElse(RaftMembership.EMPTY);
    }

    Optional<RaftLog> log() {
        return held().map(RaftServer.Division::getRaftLog);
    }

    public long term() {
        return held().map(held -> held.getInfo().getCurrentTerm()).orElse(0L);
    }

    /** Whether it leads, and has applied all that earlier leaders committed. */
    public boolean isLeader() {
        RaftServer.Division held = division;
        return held != null && held.getInfo().isLeaderReady();
    }

    public Optional<String> leader() {
        return held().filter(held ->
                        held.getInfo().isAlive() && !held.getInfo().isCandidate() && !RatisFaults.hasLostTouch(held))
                .map(held -> held.getInfo().getLeaderId())
                .map(RaftPeerId::toString);
    }

    /** As the leader: the members that it sends the log to. */
    public List<String> followers() {
        return held().stream()
                .flatMap(held -> RatisFaults.followersOf(held).stream())
                .map(follower -> follower.getId().getId().toStringUtf8())
                .toList();
    }

    /**
     * As the leader: whether to delay adopting the drafted snapshot. True if a follower still needs the log or snapshot that it would
     * replace, and that is less to send than all of the machine's files.
     */
    public boolean sparesAFollower() {
        RaftServer.Division held = division;
        long[] next = held == null ? null : held.getInfo().getFollowerNextIndices();
        if (held == null || next == null) {
            return false;
        }
        List<ServerRpcProto> followers = RatisFaults.followersOf(held);
        return IntStream.range(0, Math.min(next.length, followers.size()))
                .anyMatch(i -> followers.get(i).getLastRpcElapsedTimeMs() < ABSENCE_MILLIS
                        && snapshots().isLogCheaperFrom(next[i]));
    }

    /** Whether it is stuck, closed or in the wrong role. Ratis closes a replica that loses its vote, and changes roles only at start. */
    public boolean needsRestart(boolean caughtUp) {
        RaftServer.Division held = division;
        if (held == null) {
            return server().getLifeCycleState().isClosingOrClosed();
        }
        RaftMembership members = membership();
        String self = server().getId().toString();
        return stuck
                || faults.isWedged(held, caughtUp && members.voters().contains(self))
                || !held.getInfo().isAlive()
                || (held.getInfo().isListener() ? members.voters() : members.nonVoters()).contains(self);
    }

    /** Completes once the batch is committed and the leader has applied it. After a failure, it may be or not. */
    public CompletableFuture<CommandBatch.Answer> append(byte[] batch) {
        return askLeader(true, UnsafeByteOperations.unsafeWrap(batch));
    }

    /** Asks the leader for the read index. */
    public CompletableFuture<CommandBatch.Answer> readIndex() {
        return askLeader(false, held().map(LeaderReadIndex::question).orElse(ByteString.EMPTY));
    }

    /** Takes what another replica asks of its leader. */
    CompletableFuture<CommandBatch.Answer> submit(boolean writes, ByteString content) {
        return requests().map(requests -> requests.submit(writes, content)).orElseGet(RaftReplica::noLeader);
    }

    /** Asks the leader for a change. One that takes long goes on after the exception. */
    public void changeMembers(RaftMembership from, RaftMembership to) throws IOException {
        var request = new SetConfigurationRequest(
                peers.client(),
                RaftPeerId.valueOf(requireLeader()),
                requireGroup(),
                peers.nextCall(),
                from.changeTo(to, peers.settings()));
        checked(calls.await(() -> isSelf(request)
                ? server().setConfigurationAsync(request)
                : CompletableFuture.completedFuture(peers.send(request))));
    }

    /** As the leader: a voter that answers and needs no snapshot, if there is one. */
    public Optional<String> heir() {
        RaftServer.Division held = division;
        long[] next = held == null ? null : held.getInfo().getFollowerNextIndices();
        if (held == null || next == null) {
            return Optional.empty();
        }
        List<ServerRpcProto> followers = RatisFaults.followersOf(held);
        return IntStream.range(0, Math.min(next.length, followers.size()))
                .filter(i -> next[i] > held.getRaftLog().getStartIndex()
                        && followers.get(i).getLastRpcElapsedTimeMs() < RatisTuning.CUT_OFF_MILLIS)
                .mapToObj(i -> followers.get(i).getId().getId().toStringUtf8())
                .filter(membership().voters()::contains)
                .findAny();
    }

    /** As the leader: transfers leadership to {@code heir} or, if that is null, steps down so that an election follows. */
    public void stepDown(@Nullable String heir) throws IOException {
        transferLeadership(server().getId().toString(), heir);
    }

    /** Like {@link #stepDown}, on any member. */
    public void transferLeadership(String leader, @Nullable String heir) throws IOException {
        long timeout = RatisTuning.CALL.toLong(TimeUnit.MILLISECONDS);
        var request = new TransferLeadershipRequest(
                peers.client(),
                RaftPeerId.valueOf(leader),
                requireGroup(),
                peers.nextCall(),
                heir == null ? null : RaftPeerId.valueOf(heir),
                timeout);
        checked(calls.await(() -> isSelf(request)
                ? server().transferLeadershipAsync(request)
                : CompletableFuture.completedFuture(peers.send(request))));
    }

    /** Has Ratis take over the replica's draft, and purge the log behind it. */
    public void adoptSnapshot() throws IOException {
        long timeout = RatisTuning.CALL.toLong(TimeUnit.MILLISECONDS);
        var request = SnapshotManagementRequest.newCreate(
                peers.client(), server().getId(), requireGroup(), peers.nextCall(), timeout, 1);
        calls.await(() -> server().snapshotManagementAsync(request));
    }

    @Override
    public void close() throws IOException {
        listed = false;
        RaftServer.Division loaded = machine.retire();
        try {
            if (loaded != null) {
                // The next run needs its lock on the folder, which Ratis keeps if the group failed to start.
                loaded.close();
                remove(loaded.getMemberId().getGroupId());
            }
        } finally {
            host.detach(this);
        }
    }

    private void remove(RaftGroupId group) {
        try {
            calls.await(() -> server().groupManagementAsync(GroupManagementRequest.newRemove(
                    peers.client(), server().getId(), peers.nextCall(), group, false, false)));
        } catch (IOException e) {
            LOG.debug("Ratis no longer had the group.", e);
        }
    }

    private CompletableFuture<CommandBatch.Answer> askLeader(boolean writes, ByteString content) {
        return requests()
                .flatMap(requests -> leader().map(leader -> requests.ask(leader, writes, content)))
                .orElseGet(RaftReplica::noLeader);
    }

    private Optional<LeaderRequests> requests() {
        return held().map(held -> new LeaderRequests(host, peers, calls, held, machine));
    }

    private static CompletableFuture<CommandBatch.Answer> noLeader() {
        return CompletableFuture.failedFuture(new IOException("the shard has no leader"));
    }

    private String requireLeader() throws IOException {
        return leader().orElseThrow(() -> new IOException("the shard has no leader"));
    }

    private RaftServer server() {
        return requireNonNull(server);
    }

    private Optional<RaftServer.Division> held() {
        return Optional.ofNullable(division);
    }

    private RaftGroupId requireGroup() throws IOException {
        return group().orElseThrow(() -> new IOException("this member does not hold the shard"));
    }

    private boolean isSelf(RaftClientRequest request) {
        return request.getServerId().equals(server().getId());
    }

    static RaftClientReply checked(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) {
            throw new IOException(String.valueOf(reply.getException()), reply.getException());
        }
        return reply;
    }
}
