package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.disk.AppliedMark;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.log.proposal.EntryApplier;
import io.belfry.log.proposal.EntryFragments;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** What Ratis calls to apply the log. Its lock keeps the machine still, also for its {@link ReplicaSnapshots}. */
public final class RatisStateMachine extends BaseStateMachine {

    private final long run = ThreadLocalRandom.current().nextLong();
    private final ReplicaFolder folder;

    private final StateMachine machine;

    private final AppliedIndex applied;
    private final Platform platform;
    private final Runnable onChange;
    private final boolean alone;
    private final boolean placed;
    private final LeaderReadIndex readIndex;
    private final Heartbeats heartbeats;
    private final ReplicaSnapshots snapshots;

    // Guarded by this.
    private final EntryApplier applier;
    private final AppliedMark mark;

    private volatile boolean retired;

    private volatile @Nullable ReplicaFailure trouble;
    private volatile boolean paused;

    private volatile RaftServer.@Nullable Division division;

    /** Makes one that calls {@code onChange}, which must not block, when the leader has changed or it has failed. */
    public RatisStateMachine(
            LogSettings settings, StateMachine machine, AppliedIndex applied, Platform platform, Runnable onChange)
            throws IOException {
        this.folder = new ReplicaFolder(settings.folder());
        this.machine = machine;

        this.alone = settings.isAlone();
        this.placed = settings.placement().isPresent();
        this.applied = applied;
        this.platform = platform;
        this.onChange = onChange;
        this.applier = new EntryApplier(machine);
        this.mark = new AppliedMark(folder);
        this.snapshots = new ReplicaSnapshots(this, settings, machine, applier);
        this.heartbeats = new Heartbeats(platform);
        this.readIndex = new LeaderReadIndex(platform.dispatchers(), heartbeats);
    }

    /** Why it cannot go on, if it cannot. */
    @Nullable
    public ReplicaFailure failure() {
        return trouble;
    }

    /** Stops using the machine, which the next replica takes over while Ratis's threads may still run. Returns the loaded group, if any. */
    synchronized RaftServer.@Nullable Division retire() {
        retired = true;
        machine.files().close();
        mark.close();
        return division;
    }

    /** The last entry that it has applied, in this run or an earlier one, or -1. */
    synchronized long appliedBefore() {
        return mark.index();
    }

    Heartbeats heartbeats() {
        return heartbeats;
    }

    public ReplicaSnapshots snapshots() {
        return snapshots;
    }

    boolean isRetired() {
        return retired;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage files) throws IOException {
        super.initialize(server, group, files);
        if (server.getProperties() instanceof GroupProperties properties) {
            properties.loadOnThisThread();
        }
        division = server.getDivision(group);
        snapshots.storage().init(files);
        reinitialize();
    }

    /** Loads the newest snapshot: at the start, and after the leader has sent one. */
    @Override
    public synchronized void reinitialize() throws IOException {
        TermIndex loaded = snapshots.loadNewest();
        if (loaded != null) {
            setLastAppliedTermIndex(loaded);
            applied.advance(loaded.getIndex());
        }
        paused = false;
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return snapshots.latest();
    }

    /** Keeps an entry that no replica could read out of the log, and adds the leader's time to one that needs it. */
    @Override
    public TransactionContext startTransaction(RaftClientRequest request) throws IOException {
        ByteString batch = request.getMessage().getContent();
        byte[] prefix =
                !batch.isEmpty() && batch.byteAt(0) == EntryFragments.TAG && placed ? new byte[0] : prefixFor(batch);
        return TransactionContext.newBuilder()
                .setStateMachine(this)
                .setClientRequest(request)
                .setLogData(ByteString.copyFrom(prefix).concat(batch))
                .build();
    }

    byte[] prefixFor(ByteString batch) throws IOException {
        return applier.prefixFor(batch.newInput(), LeaderTime.now(run, platform));
    }

    /** Answers with the read index, if this member leads. */
    @Override
    public CompletableFuture<Message> queryStale(Message request, long minIndex) {
        return readIndex
                .ask(requireNonNull(division), request.getContent())
                .thenApply(index -> answer(index, List.of()));
    }

    @Override
    public synchronized CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        if (retired) {
            // Ratis goes through all committed entries before it closes, and logs each failure with its trace.
            return transaction.getClientRequest() == null
                    ? CompletableFuture.completedFuture(Message.EMPTY)
                    : CompletableFuture.failedFuture(new IOException("The replica has stopped."));
        }
        LogEntryProto entry = transaction.getLogEntry();
        ByteString data = entry.getStateMachineLogEntry().getLogData();
        List<byte[]> results;
        try {
            results = applier.apply(data.newInput());
        } catch (ReplicaFailure | UncheckedIOException e) {
            retired = true;
            return CompletableFuture.failedFuture(fail(e));
        } catch (IOException | RuntimeException e) {
            retired = true;
            var unused = fail(new ReplicaFailure("It cannot apply entry " + entry.getIndex() + " of the log (" + e
                    + "). If other members run a later release, upgrade this one."));
            return CompletableFuture.failedFuture(e);
        }
        if (!results.isEmpty()) {
            mark.raise(entry.getIndex());
        }
        snapshots.countEntry(data.size());
        notifyTermIndexUpdated(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(answer(entry.getIndex(), results));
    }

    @Override
    public synchronized void notifyTermIndexUpdated(long term, long index) {
        if (!retired) {
            updateLastAppliedTermIndex(term, index);
            // A lone member refuses to start if its log lacks a marked entry, so it marks only entries with commands.
            if (!alone) {
                mark.raise(index);
            }
            applied.advance(index);
            heartbeats.announce(index);
        }
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
        onChange.run();
    }

    @Override
    public void notifyLeaderReady() {
        onChange.run();
    }

    @Override
    public synchronized long takeSnapshot() throws IOException {
        return snapshots.adoptDraft();
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        var unused = fail(cause);
    }

    @Override
    public synchronized void pause() {
        paused = true;
    }

    @Override
    public LifeCycle.State getLifeCycleState() {
        return paused ? LifeCycle.State.PAUSED : LifeCycle.State.RUNNING;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return snapshots.storage();
    }

    private static Message answer(long index, List<byte[]> results) {
        return Message.valueOf(UnsafeByteOperations.unsafeWrap(new CommandBatch.Answer(index, results).encode()));
    }

    ReplicaFailure fail(Throwable cause) {
        ReplicaFailure first = trouble;
        if (first == null) {
            first = ReplicaFailure.of(folder.path(), cause);
            trouble = first;
            onChange.run();
        }
        return first;
    }
}
