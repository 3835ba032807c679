package io.belfry.log.supervision;

import static java.util.Objects.requireNonNull;

import io.belfry.log.disk.FormerFolder;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.ReplicaIdentity;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.ratis.GroupIds;
import io.belfry.log.ratis.PeerClient;
import io.belfry.log.ratis.RaftReplica;
import io.belfry.log.ratis.RatisServer;
import io.belfry.log.ratis.RatisStateMachine;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.protocol.RaftGroupId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this member's replica of one shard running: it starts it, finds the shard, stops at any failure and tries again.
 * {@link #step} and {@link #close} are for one thread; the rest is safe for any.
 */
public final class ReplicaSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaSupervisor.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long SEARCH_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Where a replica stands. */
    public enum State {
        /** It is about to be loaded, or has been closed. */
        STOPPED,
        /** Its member is alone and has never had a command. It founds its shard only at the first, since until then it can still join a cluster. */
        BLANK,
        /** It has no data, and asks the other members for their shard. */
        SEARCHING,
        RUNNING,
        /** It was blank, and has founded its shard. So it leads, and its empty state can be read before any entry is applied. */
        FOUNDED,
        /** It has stopped, and is tried again every few seconds. */
        FAILED
    }

    /** The reason is what it waits for while it is searching, and why it has failed. */
    private record Status(State state, String reason) {}

    private final RatisServer server;
    private final StateMachine machine;
    private final AppliedIndex applied;
    private final Platform platform;
    private final Runnable onChange;
    private final NonVoterEnrolment enrolment = new NonVoterEnrolment();

    private volatile LogSettings wanted;
    private volatile Status status = new Status(State.STOPPED, "");
    private volatile @Nullable RaftReplica replica;
    private volatile boolean foundingWanted;

    private PeerClient peers;
    private long nextRound = System.nanoTime();
    private Optional<String> announced = Optional.empty();

    /** Makes one that calls {@code onChange}, which must not block, when its state or the leader may have changed. */
    public ReplicaSupervisor(
            RatisServer server,
            LogSettings settings,
            StateMachine machine,
            AppliedIndex applied,
            Platform platform,
            Runnable onChange) {
        this.server = server;
        this.wanted = settings;
        this.machine = machine;
        this.applied = applied;
        this.platform = platform;
        this.onChange = onChange;
        this.peers = new PeerClient(settings);
    }

    /** Returns whether they differ from the last. */
    public boolean configure(LogSettings settings) {
        boolean changed = !settings.equals(wanted);
        wanted = settings;
        return changed;
    }

    LogSettings settings() {
        return wanted;
    }

    public State state() {
        return status.state();
    }

    public Optional<RaftReplica> replica() {
        return Optional.ofNullable(replica);
    }

    public void wantFounding() {
        foundingWanted = true;
    }

    /** Why it has failed, or what it waits for. */
    public Optional<String> problem() {
        Status now = status;
        return Optional.of(
                        now.state() == State.FAILED
                                ? "This member's replica is stopped. " + now.reason()
                                : now.reason())
                .filter(text -> !text.isEmpty());
    }

    public void step() {
        try {
            takeSettings();
            RaftReplica running = replica;
            if (running != null) {
                supervise(running);
            }
            if (System.nanoTime() - nextRound >= 0 || (state() == State.BLANK && foundingWanted)) {
                round();
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            halt(e);
        }
    }

    public void close() {
        enter(State.STOPPED, "");
        stopReplica();
        closePeers();
    }

    private void takeSettings() {
        LogSettings next = wanted;
        if (next.equals(peers.settings())) {
            return;
        }
        RaftReplica running = replica;
        if (running != null && next.continues(peers.settings())) {
            peers.update(next);
            running.learnAddresses();
        } else {
            close();
            peers = new PeerClient(next);
        }

        nextRound = System.nanoTime();
    }

    private void supervise(RaftReplica running) throws ReplicaFailure {
        ReplicaFailure failure = running.machine().failure();
        if (failure != null) {
            throw failure;
        }
        if (running.needsRestart(applied.isCaughtUp())) {
            LOG.info("The replica of shard {} restarts, to change its vote or to stand for election.", wanted.shard());
            enter(State.STOPPED, "");
            stopReplica();
            nextRound = System.nanoTime() + SEARCH_NANOS;
        } else if (!running.leader().equals(announced)) {
            announced = running.leader();
            LOG.info("The leader of shard {} is {}.", wanted.shard(), announced.orElse("unknown"));
        }
    }

    private void round() throws IOException {
        RaftReplica running = replica;
        long pause = ROUND_NANOS;
        if (running == null) {
            open();
            pause = 0;
        } else if (running.group().isEmpty()) {
            search(running);
            pause = SEARCH_NANOS;
        } else {
            new ReplicaFolder(peers.settings().folder()).checkStillThere();
            if (isOnEveryMember()
                    && (running.leader().isEmpty()
                            || !peers.settings().others().stream().allMatch(running.membership()::contains))) {
                checkBelonging(running.group().get(), running.membership().size());
            }
            running.abstention().review(running, applied.isCaughtUp());
            if (running.isLeader()) {
                handOverIfDamaged(running);
            }
            if (running.isLeader() && isOnEveryMember()) {
                enrolment.round(running);
            }
            pause = running.abstention().isActive() ? SEARCH_NANOS : pause;
        }
        nextRound = System.nanoTime() + (state() == State.BLANK ? ROUND_NANOS : pause);
    }

    private void open() throws IOException {
        LogSettings settings = peers.settings();
        ReplicaFolder folder = new ReplicaFolder(settings.folder());
        ReplicaIdentity identity = folder.identity().orElse(null);
        Optional<String> leftBehind = FormerFolder.whyDataIsLeftBehind(settings);
        if (leftBehind.isPresent()) {
            throw new ReplicaFailure(leftBehind.get());
        }

        if (identity != null) {
            checkOwner(identity, settings);
            if (isOnEveryMember()) {
                folder.checkNotForeign(settings.others());
                checkBelonging(RaftGroupId.valueOf(identity.cluster()), 0);
            }
            folder.inspect(identity, settings.isAlone());
            settleIn(settings, true);
        }
        State before = state();
        if (before != State.BLANK) {
            machine.reset();
            applied.reset();
        }
        boolean isNew = identity == null && settings.isAlone() && isOnEveryMember();
        if (isNew && !foundingWanted) {
            enter(State.BLANK, "");
        } else {
            RaftReplica started = RaftReplica.start(
                    server,
                    peers,
                    identity,
                    new RatisStateMachine(settings, machine, applied, platform, onChange),
                    platform.listeners());
            replica = started;
            if (identity != null) {
                folder.checkStillThere();
            }
            if (isNew) {
                search(started);
            } else {
                enter(identity == null ? State.SEARCHING : State.RUNNING, "");
            }
        }
        if (before == State.FAILED) {
            LOG.info("The replica of shard {} runs again.", wanted.shard());
        }
    }

    private void search(RaftReplica running) throws IOException {
        ShardDiscovery.Finding finding = new ShardDiscovery(peers).next();
        ReplicaIdentity identity = finding.identity();
        if (identity == null) {
            enter(State.SEARCHING, finding.awaited());
        } else {
            new ReplicaFolder(peers.settings().folder()).claim(identity, !finding.isNew());
            settleIn(peers.settings(), false);
            foundingWanted = false;
            running.hold(identity);
            enter(state() == State.BLANK ? State.FOUNDED : State.RUNNING, "");
            LOG.info("This member holds shard {} of the cluster with the id {}.", wanted.shard(), identity.cluster());
        }
    }

    /** With {@code found}, the folder already held a replica, which may be an older copy of the one in the former folder. */
    private static void settleIn(LogSettings settings, boolean found) throws IOException {
        FormerFolder former = new FormerFolder(settings.usualFolder());
        Optional<FormerFolder.SetAside> setAside = former.setAsideBy(settings.folder());
        if (setAside.isPresent()) {
            LOG.warn(
                    "This member's replica is now in {}. The one in {} is no longer used.",
                    settings.folder(),
                    setAside.get().folder());
            if (found) {
                new ReplicaFolder(settings.folder()).markAbstaining();
            }
        }
        former.note(settings.folder());
    }

    /** Hands over leadership so that a follower gets its segments from a sound replica. If there is none, damaged ones are sent. */
    private static void handOverIfDamaged(RaftReplica leader) {
        if (leader.snapshots().check().isHoldingBack()) {
            try {
                Optional<String> heir = leader.heir();
                if (heir.isPresent()) {
                    leader.stepDown(heir.get());
                }
                leader.snapshots().check().release();
            } catch (IOException e) {
                LOG.debug("No other voter has taken over yet.", e);
            }
        }
    }

    /** Any other shard has its id and its members from the catalogue, and need not ask who else has it. */
    private boolean isOnEveryMember() {
        return wanted.placement().isEmpty();
    }

    private void checkBelonging(RaftGroupId own, int ownMembers) throws IOException {
        LogSettings settings = peers.settings();
        Optional<String> how = new ShardDiscovery(peers).foreignness(own, ownMembers);
        if (how.isPresent()) {
            new ReplicaFolder(settings.folder()).markForeign(settings.others(), how.get());
            throw ReplicaFailure.foreign(settings.folder(), how.get());
        }
    }

    private static void checkOwner(ReplicaIdentity identity, LogSettings settings) throws ReplicaFailure {
        if (!identity.clusterName().equals(settings.clusterName())) {
            throw ReplicaFailure.foreign(
                    settings.folder(), "it was written under the cluster.name " + identity.clusterName());
        }
        if (GroupIds.placed(settings)
                .filter(id -> !id.equals(identity.cluster()))
                .isPresent()) {
            throw ReplicaFailure.foreign(settings.folder(), "it is of another shard of that name");
        }
        if (!identity.member().equals(settings.memberName())) {
            throw new ReplicaFailure(settings.folder() + " holds the data of the member " + identity.member()
                    + ". Set member.name back to that, or move the folder away.");
        }
    }

    private void halt(Throwable cause) {
        String message = requireNonNull(
                ReplicaFailure.of(peers.settings().folder(), cause).getMessage());
        if (!message.equals(status.reason())) {
            LOG.error("The replica of shard {} is stopped. {}", wanted.shard(), message);
            LOG.debug("What stopped it.", cause);
        }
        enter(State.FAILED, message);
        foundingWanted = false;
        stopReplica();
        nextRound = System.nanoTime() + RETRY_NANOS;
    }

    private void enter(State state, String reason) {
        Status next = new Status(state, reason);
        if (!next.equals(status)) {
            status = next;
            onChange.run();
        }
    }

    private void stopReplica() {
        try (RaftReplica running = replica) {
            replica = null;
            applied.reset();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Ratis did not stop cleanly.", e);
        }
        applied.reset();
    }

    private void closePeers() {
        try {
            peers.close();
        } catch (IOException | RuntimeException e) {
            LOG.warn("The connections to other replicas did not close cleanly.", e);
        }
    }
}
