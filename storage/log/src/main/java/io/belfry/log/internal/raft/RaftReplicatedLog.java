package io.belfry.log.internal.raft;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.BatchingLog;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.log.ratis.RaftReplica;
import io.belfry.log.ratis.RatisServer;
import io.belfry.log.supervision.ReplicaSupervisor;
import io.belfry.log.supervision.ReplicaSupervisor.State;
import io.belfry.log.supervision.ShardStatus;
import io.belfry.log.supervision.VoterChange;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replicated log that is one Raft group. */
final class RaftReplicatedLog extends BatchingLog {
    private static final Logger LOG = LoggerFactory.getLogger(RaftReplicatedLog.class);

    private final StateMachine machine;
    private final Platform platform;
    private final Executor callbacks;
    private final ReplicaSupervisor supervisor;
    private final PeriodicTask supervising;
    private final PeriodicTask snapshotting;

    // Closing waits for these two, since an interrupt would close the file that a thread is writing.
    private final Object supervisorLock = new Object();
    private final Object snapshotLock = new Object();

    private final Semaphore voterChanges = new Semaphore(1);
    private volatile @Nullable Future<?> voterChange;
    private volatile CompletableFuture<Void> voterOutcome = CompletableFuture.completedFuture(null);
    private long appliedAtLastLook = -1;

    RaftReplicatedLog(
            RatisServer server,
            LogSettings settings,
            StateMachine machine,
            Platform platform,
            Executor callbacks,
            MemoryAccount memory) {
        super(settings, platform, callbacks, memory, UUID.randomUUID());
        this.machine = machine;
        this.platform = platform;
        this.callbacks = callbacks;
        this.supervising = new PeriodicTask(platform, settings.idlePause(), this::supervise);
        this.snapshotting = new PeriodicTask(platform, settings.idlePause(), this::takeSnapshots);
        this.supervisor = new ReplicaSupervisor(server, settings, machine, applied(), platform, () -> {
            changed();
            supervising.wake();
        });
    }

    @Override
    public void start() {
        super.start();
        supervising.start();
        snapshotting.start();
    }

    @Override
    public void configure(LogSettings settings) {
        if (supervisor.configure(settings)) {
            supervising.wake();
        }
    }

    @Override
    public boolean isBlank() {
        return supervisor.state() == State.BLANK;
    }

    @Override
    public boolean isLeader() {
        State state = supervisor.state();
        return state == State.BLANK
                || state == State.FOUNDED
                || supervisor.replica().filter(RaftReplica::isLeader).isPresent();
    }

    @Override
    public ReplicaStatus status(List<String> problems) {
        return ShardStatus.of(supervisor, applied(), machine, problems);
    }

    @Override
    public List<String> voters() {
        return supervisor
                .replica()
                .map(replica -> replica.membership().voters())
                .orElse(List.of());
    }

    @Override
    public CompletableFuture<Void> setVoter(String member, boolean votes) {
        if (isClosed() || !voterChanges.tryAcquire()) {
            return CompletableFuture.failedFuture(new DataException(
                    Reason.UNAVAILABLE,
                    isClosed() ? "The shard has stopped." : "Another change of voters is under way."));
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        FutureTask<Void> change = new FutureTask<>(
                () -> {
                    Runnable outcome = () -> done.complete(null);
                    try {
                        new VoterChange(supervisor, member, votes).run();
                    } catch (RuntimeException e) {
                        outcome = () -> done.completeExceptionally(e);
                    }
                    voterChanges.release();
                    callbacks.execute(outcome);
                },
                null);
        voterOutcome = done;
        voterChange = change;
        platform.listeners().execute(change);
        if (isClosed()) {
            abandonVoterChange();
        }
        return done;
    }

    @Override
    public CompletableFuture<Boolean> transferLeadership(String member) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        supervisor
                                .replica()
                                .orElseThrow(() -> new IOException("the replica is not running"))
                                .stepDown(member);
                        return true;
                    } catch (IOException e) {
                        LOG.debug("{} has not taken over.", member, e);
                        return false;
                    }
                },
                platform.listeners());
    }

    @Override
    public void close() {
        super.close();
        supervising.close();
        snapshotting.close();
        abandonVoterChange();
        synchronized (snapshotLock) {
            synchronized (supervisorLock) {
                supervisor.close();
            }
        }
    }

    @Override
    public Optional<String> leader() {
        return supervisor.replica().flatMap(RaftReplica::leader);
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> append(byte[] batch) {
        return supervisor.replica().map(replica -> replica.append(batch)).orElseGet(RaftReplicatedLog::notRunning);
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> readIndex() {
        return supervisor.replica().map(RaftReplica::readIndex).orElseGet(RaftReplicatedLog::notRunning);
    }

    @Override
    public void found() {
        supervisor.wantFounding();
        supervising.wake();
    }

    @Override
    protected boolean hasFailed() {
        return supervisor.state() == State.FAILED;
    }

    @Override
    protected boolean isLoaded() {
        return supervisor
                        .replica()
                        .filter(replica -> replica.machine().failure() == null)
                        .isPresent()
                && (super.isLoaded() || supervisor.state() == State.FOUNDED);
    }

    @Override
    protected Optional<String> obstacle() {
        return supervisor
                .problem()
                .or(() -> supervisor
                        .replica()
                        .flatMap(replica -> replica.abstention().problem()));
    }

    @Override
    protected boolean tick() {
        // Not left to the supervisor, which may wait for other members for longer than an election takes.
        supervisor.replica().ifPresent(RaftReplica::pauseElectionsIfAbstaining);
        return super.tick();
    }

    private boolean supervise() {
        synchronized (supervisorLock) {
            if (!isClosed()) {
                supervisor.step();
            }
        }
        return !isReady()
                || supervisor
                        .replica()
                        .filter(replica -> replica.abstention().isActive())
                        .isPresent();
    }

    private boolean takeSnapshots() {
        synchronized (snapshotLock) {
            RaftReplica replica = supervisor.replica().orElse(null);
            if (replica == null) {
                return false;
            }
            if (replica.snapshots().isSnapshotDue()) {
                replica.snapshots().draftSnapshot();
            }
            try {
                if (!isClosed() && replica.snapshots().hasDraft() && !replica.sparesAFollower()) {
                    replica.adoptSnapshot();
                }
            } catch (IOException e) {
                LOG.debug("Ratis has not taken the snapshot yet.", e);
            }
            replica.snapshots().sweep();
            long before = appliedAtLastLook;
            appliedAtLastLook = applied().get();
            return appliedAtLastLook != before;
        }
    }

    private void abandonVoterChange() {
        Optional.ofNullable(voterChange).ifPresent(change -> change.cancel(true));
        CompletableFuture<Void> outcome = voterOutcome;
        if (!outcome.isDone()) {
            callbacks.execute(() -> outcome.completeExceptionally(
                    new DataException(Reason.UNKNOWN, "The shard stopped during the change of voters.")));
        }
    }

    private static CompletableFuture<CommandBatch.Answer> notRunning() {
        return CompletableFuture.failedFuture(new IOException("the replica is not running"));
    }
}
