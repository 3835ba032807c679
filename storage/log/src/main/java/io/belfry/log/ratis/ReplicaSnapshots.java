package io.belfry.log.ratis;

import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.SnapshotFile;
import io.belfry.log.disk.SnapshotLinks;
import io.belfry.log.disk.SnapshotTransfers;
import io.belfry.log.disk.TransferCheck;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.EntryApplier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes and loads one replica's snapshots. They are written beside the log, from an image, so that commits do not wait for
 * them; Ratis is only told of a finished one.
 */
public final class ReplicaSnapshots {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaSnapshots.class);
    private static final int ENTRY_OVERHEAD = 64;
    /** What linking a file costs, in bytes of the log. */
    private static final int LINK_WEIGHT = 4096;

    private static final long CHUNK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Draft(TermIndex at, Map<String, Long> files) {}

    private final RatisStateMachine replica;
    private final ReplicaFolder folder;
    private final LogSettings settings;
    private final StateMachine machine;
    private final EntryApplier applier;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final SnapshotTransfers transfers = new SnapshotTransfers();
    private final TransferCheck check;
    private volatile @Nullable Draft drafted;
    private volatile @Nullable SnapshotInfo latest;
    private volatile long lastChunkAt = System.nanoTime() - CHUNK_NANOS;
    private volatile @Nullable Path unswept;

    // Guarded by the replica.
    private long loads;
    private long bytesSinceSnapshot;
    private long lastSnapshotBytes;
    private long deletedAtSnapshot;
    private Map<String, Long> synced = Map.of();

    ReplicaSnapshots(RatisStateMachine replica, LogSettings settings, StateMachine machine, EntryApplier applier) {
        this.replica = replica;
        this.folder = new ReplicaFolder(settings.folder());
        this.settings = settings;
        this.machine = machine;
        this.applier = applier;
        this.check = new TransferCheck(machine.files());
    }

    SimpleStateMachineStorage storage() {
        return storage;
    }

    void countEntry(int bytes) {
        bytesSinceSnapshot += bytes + ENTRY_OVERHEAD;
    }

    /**
     * The latest snapshot, including the machine's files so that a follower is sent those too. Ratis's storage would omit them, so it is
     * the fallback only for a closing replica that has loaded no snapshot.
     */
    @Nullable
    SnapshotInfo latest() {
        SnapshotInfo known = latest;
        return known == null && replica.isRetired() ? storage.getLatestSnapshot() : known;
    }

    /** Returns the last entry that the loaded snapshot covers, or null if there is none. */
    @Nullable
    TermIndex loadNewest() throws IOException {
        SingleFileSnapshotInfo snapshot = newestSnapshot();
        if (replica.isRetired()) {
            return null;
        }
        loads++;
        try {
            machine.files().close();
            ReplicaFolder.delete(folder.parts());
            if (snapshot != null) {
                load(snapshot);
            }
            machine.files().open(folder.parts());
        } catch (IOException | RuntimeException e) {
            throw replica.fail(e);
        }
        lastChunkAt = System.nanoTime() - CHUNK_NANOS;
        return snapshot == null ? null : snapshot.getTermIndex();
    }

    /** Makes the draft the latest snapshot, and returns its index if that was possible. */
    long adoptDraft() throws IOException {
        Draft draft = drafted;
        SnapshotInfo last = latest;
        try {
            if (draft == null) {
                return RaftLog.INVALID_LOG_INDEX;
            }
            TermIndex at = draft.at();
            if (replica.isRetired() || isReceiving() || (last != null && last.getIndex() >= at.getIndex())) {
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
            throw replica.fail(e);
        } finally {
            drafted = null;
        }
    }

    /**
     * Whether the log since the last snapshot, or the bytes deleted from its files, have reached both the configured size and that
     * snapshot's size. The second bound keeps the cost per commit from growing with the state.
     */
    public boolean isSnapshotDue() {
        synchronized (replica) {
            long freed = synced.isEmpty() ? 0 : machine.files().deletedBytes() - deletedAtSnapshot;
            // Discount the links to deleted files, or deleting small files could never make a snapshot due.
            long spared = (long) LINK_WEIGHT
                    * Math.max(0, synced.size() - machine.files().count());
            return drafted == null
                    && Math.max(bytesSinceSnapshot, freed)
                            >= Math.max(settings.snapshotBytes(), lastSnapshotBytes - spared);
        }
    }

    /** Whether the draft covers this entry, and the log that has followed it is smaller than the machine's files. */
    boolean isLogCheaperFrom(long index) {
        synchronized (replica) {
            Draft draft = drafted;
            return draft != null
                    && index <= draft.at().getIndex()
                    && bytesSinceSnapshot < machine.files().bytes();
        }
    }

    /** How much has come of a leader's snapshot, or 0 if none is on its way. */
    public long receivedBytes() {
        return isReceiving() && replica.getGroupId() != null
                ? ReplicaFolder.sizeOf(
                        folder.transfers(replica.getGroupId().getUuid()).toFile())
                : 0;
    }

    public TransferCheck check() {
        return check;
    }

    public boolean hasDraft() {
        return drafted != null;
    }

    /** Writes a snapshot for {@link #adoptDraft} to find. For one thread. */
    public void draftSnapshot() {
        Draft draft;
        StateMachine.Image image;
        Map<String, Long> syncedBefore;
        long loadsBefore = -1;
        try {
            synchronized (replica) {
                if (replica.isRetired() || !applier.canCapture()) {
                    return;
                }
                loadsBefore = loads;
                draft = new Draft(
                        replica.getLastAppliedTermIndex(), machine.files().retain());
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
                    folder.draft(),
                    replica.getGroupId().getUuid(),
                    settings.shard(),
                    draft.at().getIndex(),
                    draft.files(),
                    image);
            drafted = draft;
        } catch (IOException | RuntimeException e) {
            synchronized (replica) {
                // A leader's snapshot that has come meanwhile has replaced the files, and made the draft needless.
                if (loads == loadsBefore) {
                    replica.fail(e);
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
            replica.fail(e);
        }
    }

    /** Runs before Ratis takes each chunk of a leader's snapshot. */
    void onSnapshotChunk() {
        try {
            if (replica.getGroupId() != null) {
                transfers.removeAbandoned(folder.transfers(replica.getGroupId().getUuid()));
            }
        } catch (IOException e) {
            var unused = replica.fail(e);
        }
        pace();
        lastChunkAt = System.nanoTime();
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
        SnapshotFile.read(folder.path(), file, replica.getGroupId().getUuid(), settings.shard(), (files, in) -> {
            SnapshotLinks.cutBack(folder.path(), SnapshotLinks.of(file), files);
            SnapshotLinks.sync(SnapshotLinks.of(file), files, Map.of());
            SnapshotLinks.make(SnapshotLinks.of(file), folder.parts(), files);
            applier.restore(in);
            adopt(file, snapshot.getTermIndex(), files);
        });
        bytesSinceSnapshot = 0;
        deletedAtSnapshot = machine.files().deletedBytes();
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
        return replica.getLifeCycleState() == LifeCycle.State.PAUSED || System.nanoTime() - lastChunkAt < CHUNK_NANOS;
    }
}
