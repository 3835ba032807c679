package io.belfry.log.ratis;

import static java.util.Objects.requireNonNull;

import io.belfry.log.disk.AppliedMark;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.SnapshotFile;
import io.belfry.log.disk.SnapshotLinks;
import io.belfry.log.disk.SnapshotTransfers;
import io.belfry.log.disk.TransferCheck;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.log.proposal.EntryApplier;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What Ratis calls to apply the log. Snapshots are written beside it, from an image, so that commits do not wait for
 * them; Ratis is only told of a finished one.
 */
public final class RatisStateMachine extends BaseStateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(RatisStateMachine.class);
    private static final int ENTRY_OVERHEAD = 64;

    /** What linking a file costs, in bytes of the log. */
    private static final int LINK_WEIGHT = 4096;

    private static final long CHUNK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Draft(TermIndex at, Map<String, Long> files) {}

    private final long run = ThreadLocalRandom.current().nextLong();
    private final ReplicaFolder folder;
    private final String shard;
    private final StateMachine machine;
    private final int snapshotBytes;
    private final AppliedIndex applied;
    private final Platform platform;
    private final Runnable onChange;
    private final boolean alone;
    private final LeaderReadIndex readIndex;
    private final Heartbeats heartbeats;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final SnapshotTransfers transfers = new SnapshotTransfers();
    private final TransferCheck check;

    // Guarded by this.
    private final EntryApplier applier;
    private final AppliedMark mark;
    private long loads;
    private long bytesSinceSnapshot;
    private long lastSnapshotBytes;
    private long deletedAtSnapshot;
    private Map<String, Long> synced = Map.of();

    private volatile boolean retired;
    private volatile @Nullable Draft drafted;
    private volatile @Nullable SnapshotInfo latest;
    private volatile @Nullable ReplicaFailure trouble;
    private volatile boolean paused;
    private volatile long lastChunkAt = System.nanoTime() - CHUNK_NANOS;
    private volatile RaftServer.@Nullable Division division;
    private volatile @Nullable Path unswept;

    /** Makes one that calls {@code onChange}, which must not block, when the leader has changed or it has failed. */
    public RatisStateMachine(
            LogSettings settings, StateMachine machine, AppliedIndex applied, Platform platform, Runnable onChange)
            throws IOException {
        this.folder = new ReplicaFolder(settings.folder());
        this.machine = machine;
        this.shard = settings.shard();
        this.snapshotBytes = settings.snapshotBytes();
        this.alone = settings.isAlone();
        this.applied = applied;
        this.platform = platform;
        this.onChange = onChange;
        this.applier = new EntryApplier(machine);
        this.mark = new AppliedMark(folder);
        this.check = new TransferCheck(machine.files());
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

    /**
     * Whether the log since the last snapshot, or the bytes deleted from its files, have reached both the configured size and that
     * snapshot's size. The second bound keeps the cost per commit from growing with the state.
     */
    public synchronized boolean isSnapshotDue() {
        long freed = synced.isEmpty() ? 0 : machine.files().deletedBytes() - deletedAtSnapshot;
        // Discount the links to deleted files, or deleting small files could never make a snapshot due.
        long spared =
                (long) LINK_WEIGHT * Math.max(0, synced.size() - machine.files().count());
        return drafted == null
                && Math.max(bytesSinceSnapshot, freed) >= Math.max(snapshotBytes, lastSnapshotBytes - spared);
    }

    /** Whether the draft covers this entry, and the log that has followed it is smaller than the machine's files. */
    synchronized boolean isLogCheaperFrom(long index) {
        Draft draft = drafted;
        return draft != null
                && index <= draft.at().getIndex()
                && bytesSinceSnapshot < machine.files().bytes();
    }

    /** The last entry that it has applied, in this run or an earlier one, or -1. */
    synchronized long appliedBefore() {
        return mark.index();
    }

    Heartbeats heartbeats() {
        return heartbeats;
    }

    public TransferCheck check() {
        return check;
    }

    public boolean hasDraft() {
        return drafted != null;
    }

    /** Writes a snapshot for {@link #takeSnapshot} to find. For one thread. */
    public void draftSnapshot() {
        Draft draft;
        StateMachine.Image image;
        Map<String, Long> syncedBefore;
        long loadsBefore = -1;
        try {
            synchronized (this) {
                if (retired || !machine.canCapture()) {
                    return;
                }
                loadsBefore = loads;
                draft = new Draft(getLastAppliedTermIndex(), machine.files().retain());
                image = applier.capture();
                bytesSinceSnapshot = 0;
                deletedAtSnapshot = machine.files().deletedBytes();
                syncedBefore = synced;
            }
            try {
                SnapshotLinks.make(folder.parts(), SnapshotLinks.of(folder.draft()), draft.files());
            } finally {
                machine.files().release();
            }
            SnapshotLinks.sync(SnapshotLinks.of(folder.draft()), draft.files(), syncedBefore);
            SnapshotFile.write(
                    folder.draft(), getGroupId().getUuid(), shard, draft.at().getIndex(), draft.files(), image);
            drafted = draft;
        } catch (IOException | RuntimeException e) {
            synchronized (this) {
                // A leader's snapshot that has come meanwhile has replaced the files, and made the draft needless.
                if (loads == loadsBefore) {
                    fail(e);
                }
            }
        }
    }

    /** Removes what is needless of earlier snapshots. That is slow, so commits do not wait for it. */
    public void sweep() {
        Path kept = unswept;
        unswept = null;
        try {
            if (kept != null) {
                SnapshotLinks.removeOlderThan(kept);
            }
        } catch (NoSuchFileException e) {
            LOG.debug("A leader's snapshot has replaced them all.", e);
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage files) throws IOException {
        super.initialize(server, group, files);
        division = server.getDivision(group);
        storage.init(files);
        reinitialize();
    }

    /** Loads the newest snapshot: at the start, and after the leader has sent one. */
    @Override
    public synchronized void reinitialize() throws IOException {
        SingleFileSnapshotInfo snapshot = newestSnapshot();
        if (!retired) {
            loads++;
            try {
                machine.files().close();
                ReplicaFolder.delete(folder.parts());
                if (snapshot != null) {
                    load(snapshot);
                }
                machine.files().open(folder.parts());
            } catch (IOException | RuntimeException e) {
                throw fail(e);
            }
            if (snapshot != null) {
                applied.advance(snapshot.getIndex());
            }
        }
        paused = false;
        lastChunkAt = System.nanoTime() - CHUNK_NANOS;
    }

    /**
     * The latest snapshot, including the machine's files so that a follower is sent those too. Ratis's storage would omit them, so it is
     * the fallback only for a closing replica that has loaded no snapshot.
     */
    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        SnapshotInfo known = latest;
        return known == null && retired ? storage.getLatestSnapshot() : known;
    }

    /** Keeps an entry that no replica could read out of the log, and adds the leader's time to one that needs it. */
    @Override
    public TransactionContext startTransaction(RaftClientRequest request) throws IOException {
        ByteString batch = request.getMessage().getContent();
        byte[] prefix = applier.prefixFor(batch.newInput(), LeaderTime.now(run, platform));
        return TransactionContext.newBuilder()
                .setStateMachine(this)
                .setClientRequest(request)
                .setLogData(ByteString.copyFrom(prefix).concat(batch))
                .build();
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
            return CompletableFuture.failedFuture(new IOException("The replica has stopped."));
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
        bytesSinceSnapshot += data.size() + ENTRY_OVERHEAD;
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
        Draft draft = drafted;
        SnapshotInfo last = latest;
        try {
            if (draft == null) {
                return RaftLog.INVALID_LOG_INDEX;
            }
            TermIndex at = draft.at();
            if (retired || isReceiving() || (last != null && last.getIndex() >= at.getIndex())) {
                ReplicaFolder.delete(SnapshotLinks.of(folder.draft()));
                return RaftLog.INVALID_LOG_INDEX;
            }
            Path file = storage.getSnapshotFile(at.getTerm(), at.getIndex()).toPath();
            if (!draft.files().isEmpty()) {
                ReplicaFolder.delete(SnapshotLinks.of(file));
                Files.move(SnapshotLinks.of(folder.draft()), SnapshotLinks.of(file), StandardCopyOption.ATOMIC_MOVE);
                ReplicaFolder.sync(file.resolveSibling("."));
            }
            Files.move(folder.draft(), file, StandardCopyOption.ATOMIC_MOVE);
            ReplicaFolder.sync(file.resolveSibling("."));

            adopt(file, at, draft.files());
            return at.getIndex();
        } catch (IOException e) {
            throw fail(e);
        } finally {
            drafted = null;
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        var unused = fail(cause);
    }

    /** Runs before Ratis takes each chunk of a leader's snapshot. */
    void onSnapshotChunk() {
        try {
            if (getGroupId() != null) {
                transfers.removeAbandoned(folder.transfers(getGroupId().getUuid()));
            }
        } catch (IOException e) {
            var unused = fail(e);
        }
        pace();
        lastChunkAt = System.nanoTime();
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
        return storage;
    }

    /** Ratis's storage would prefer an older one that a leader sent, since only those have an MD5 file. */
    private @Nullable SingleFileSnapshotInfo newestSnapshot() throws IOException {
        return SnapshotFile.newestFirst(storage.getSnapshotFile(0, 0)
                        .toPath()
                        .resolveSibling(".")
                        .normalize())
                .stream()
                .findFirst()
                .map(file -> new SingleFileSnapshotInfo(
                        new FileInfo(file, null),
                        SimpleStateMachineStorage.getTermIndexFromSnapshotFile(file.toFile())))
                .orElse(null);
    }

    private void load(SingleFileSnapshotInfo snapshot) throws IOException {
        Path file = snapshot.getFile().getPath();
        // Ratis has not synced one that it received, and has dropped the log that it replaces.
        ReplicaFolder.sync(file);
        SnapshotFile.read(folder.path(), file, getGroupId().getUuid(), shard, (files, in) -> {
            SnapshotLinks.cutBack(folder.path(), SnapshotLinks.of(file), files);
            SnapshotLinks.sync(SnapshotLinks.of(file), files, Map.of());
            SnapshotLinks.make(SnapshotLinks.of(file), folder.parts(), files);
            applier.restore(in);
            adopt(file, snapshot.getTermIndex(), files);
        });
        bytesSinceSnapshot = 0;
        deletedAtSnapshot = machine.files().deletedBytes();
        setLastAppliedTermIndex(snapshot.getTermIndex());
    }

    private void adopt(Path file, TermIndex at, Map<String, Long> files) throws IOException {
        storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file, null), at));
        lastSnapshotBytes = Files.size(file) + (long) LINK_WEIGHT * files.size();
        synced = files;
        latest = check.offer(file, at, files);
        unswept = file;
    }

    private void pace() {
        for (long left;
                (left = lastChunkAt + RatisTuning.CHUNK_PACE_NANOS - System.nanoTime()) > 0
                        && !Thread.currentThread().isInterrupted(); ) {
            LockSupport.parkNanos(left);
        }
    }

    /** Ratis never says that a transfer has broken off. */
    private boolean isReceiving() {
        return paused || System.nanoTime() - lastChunkAt < CHUNK_NANOS;
    }

    private static Message answer(long index, List<byte[]> results) {
        return Message.valueOf(UnsafeByteOperations.unsafeWrap(new CommandBatch.Answer(index, results).encode()));
    }

    private ReplicaFailure fail(Throwable cause) {
        ReplicaFailure first = trouble;
        if (first == null) {
            first = ReplicaFailure.of(folder.path(), cause);
            trouble = first;
            onChange.run();
        }
        return first;
    }
}
