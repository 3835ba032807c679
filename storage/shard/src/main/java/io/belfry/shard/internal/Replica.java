package io.belfry.shard.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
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
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * What Ratis calls to apply the log. Snapshots are written beside it, from an image, so that commits do not wait for
 * them; Ratis is only told of a finished one.
 */
final class Replica extends BaseStateMachine {
    private static final int ENTRY_OVERHEAD = 64;

    /** What linking a file costs, in bytes of the log. */
    private static final int LINK_WEIGHT = 4096;

    private static final long CHUNK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Draft(TermIndex at, Map<String, Long> files) {}

    private final long run = ThreadLocalRandom.current().nextLong();
    private final Folder folder;
    private final Machine machine;
    private final int snapshotBytes;
    private final LongConsumer onApplied;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();
    private final Transfers transfers = new Transfers();
    private final TransferCheck check;

    // Guarded by this.
    private final Sessions sessions = new Sessions();
    private long bytesSinceSnapshot;
    private long lastSnapshotBytes;
    private long deletedAtSnapshot;
    private Map<String, Long> synced = Map.of();

    private volatile boolean retired;
    private volatile @Nullable Draft drafted;
    private volatile @Nullable SnapshotInfo latest;
    private volatile @Nullable Trouble trouble;
    private volatile boolean paused;
    private volatile long pausedAt;
    private volatile long lastCommands = -1;

    Replica(Folder folder, Machine machine, int snapshotBytes, LongConsumer onApplied) {
        this.folder = folder;
        this.machine = machine;
        this.snapshotBytes = snapshotBytes;
        this.onApplied = onApplied;
        this.check = new TransferCheck(machine.files());
    }

    /** Why it cannot go on, if it cannot. */
    @Nullable
    Trouble trouble() {
        return trouble;
    }

    /** Ratis's threads may outlast its close, and the machine goes on to another replica. */
    synchronized void retire() {
        retired = true;
        machine.files().close();
    }

    /**
     * Never sooner than the log outweighs the last one, so that the cost of a commit does not grow with the state; or when
     * as much has been deleted of the files that the last one links.
     */
    synchronized boolean isSnapshotDue() {
        long freed = synced.isEmpty() ? 0 : machine.files().deletedBytes() - deletedAtSnapshot;
        // The next one need not link what has gone. Otherwise small files could never outweigh their links.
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

    /** The index of the last entry that it has applied and that held a command, or -1. */
    long lastCommands() {
        return lastCommands;
    }

    TransferCheck check() {
        return check;
    }

    boolean hasDraft() {
        return drafted != null;
    }

    /** Writes a snapshot for {@link #takeSnapshot} to find. For one thread. */
    void draftSnapshot() {
        Draft draft;
        Machine.Image ofSessions;
        Machine.Image ofMachine;
        Map<String, Long> syncedBefore;
        try {
            synchronized (this) {
                if (retired || !machine.canCapture()) {
                    return;
                }
                draft = new Draft(getLastAppliedTermIndex(), machine.files().flush());
                Links.make(folder.parts(), Links.of(folder.draft()), draft.files());
                ofSessions = sessions.capture();
                ofMachine = machine.capture();
                bytesSinceSnapshot = 0;
                deletedAtSnapshot = machine.files().deletedBytes();
                syncedBefore = synced;
            }
            Links.sync(Links.of(folder.draft()), draft.files(), syncedBefore);
            SnapshotFile.write(
                    folder.draft(), getGroupId().getUuid(), draft.at().getIndex(), draft.files(), out -> {
                        ofSessions.write(out);
                        ofMachine.write(out);
                    });
            drafted = draft;
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage files) throws IOException {
        super.initialize(server, group, files);
        storage.init(files);
        reinitialize();
    }

    /** Loads the newest snapshot: at the start, and after the leader has sent one. */
    @Override
    public synchronized void reinitialize() throws IOException {
        SingleFileSnapshotInfo snapshot = storage.loadLatestSnapshot();
        if (!retired) {
            try {
                machine.files().close();
                Folder.delete(folder.parts());
                if (snapshot != null) {
                    load(snapshot);
                }
                machine.files().open(folder.parts());
            } catch (IOException | RuntimeException e) {
                throw fail(e);
            }
            if (snapshot != null) {
                onApplied.accept(snapshot.getIndex());
            }
        }
        paused = false;
    }

    /**
     * With the machine's files, so that a follower is sent those too. The storage would name a snapshot without them, so
     * it is asked only by a replica that has loaded none and is closing.
     */
    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        SnapshotInfo known = latest;
        return known == null && retired ? storage.getLatestSnapshot() : known;
    }

    /** Keeps an entry that no replica could read out of the log, and stamps one that needs the time. */
    @Override
    public TransactionContext startTransaction(RaftClientRequest request) throws IOException {
        ByteString batch = request.getMessage().getContent();
        boolean timed = Batch.decode(batch).commands().stream().anyMatch(machine::needsTime);
        return TransactionContext.newBuilder()
                .setStateMachine(this)
                .setClientRequest(request)
                .setLogData(timed ? Stamp.now(run).before(batch) : batch)
                .build();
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
            Stamp stamp = Stamp.of(data);
            if (stamp != null) {
                machine.advance(stamp);
            }
            results = sessions.applyOnce(Batch.decode(stamp == null ? data : Stamp.batchAfter(data)), machine);
        } catch (Trouble | UncheckedIOException e) {
            retired = true;
            return CompletableFuture.failedFuture(fail(e));
        } catch (IOException | RuntimeException e) {
            retired = true;
            trouble = new Trouble("It cannot apply entry " + entry.getIndex() + " of the log (" + e
                    + "). If other members run a later release, upgrade this one.");
            return CompletableFuture.failedFuture(e);
        }
        if (!results.isEmpty()) {
            lastCommands = entry.getIndex();
        }
        bytesSinceSnapshot += data.size() + ENTRY_OVERHEAD;
        notifyTermIndexUpdated(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(Message.valueOf(new Batch.Answer(entry.getIndex(), results).encode()));
    }

    @Override
    public synchronized void notifyTermIndexUpdated(long term, long index) {
        if (!retired) {
            updateLastAppliedTermIndex(term, index);
            onApplied.accept(index);
        }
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
                Folder.delete(Links.of(folder.draft()));
                return RaftLog.INVALID_LOG_INDEX;
            }
            Path file = storage.getSnapshotFile(at.getTerm(), at.getIndex()).toPath();
            if (!draft.files().isEmpty()) {
                Folder.delete(Links.of(file));
                Files.move(Links.of(folder.draft()), Links.of(file), StandardCopyOption.ATOMIC_MOVE);
                Folder.sync(file.resolveSibling("."));
            }
            Files.move(folder.draft(), file, StandardCopyOption.ATOMIC_MOVE);
            Folder.sync(file.resolveSibling("."));
            storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file, null), at));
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

    @Override
    public void pause() {
        try {
            transfers.removeAbandoned(folder.transfers(getGroupId().getUuid()));
        } catch (IOException e) {
            var unused = fail(e);
        }
        if (isReceiving()) {
            pace();
        }
        pausedAt = System.nanoTime();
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

    private void load(SingleFileSnapshotInfo snapshot) throws IOException {
        Path file = snapshot.getFile().getPath();
        // Ratis has not synced one that it received, and has dropped the log that it replaces.
        Folder.sync(file);
        SnapshotFile.read(folder.path(), file, getGroupId().getUuid(), (files, in) -> {
            Links.cutBack(folder.path(), Links.of(file), files);
            Links.sync(Links.of(file), files, Map.of());
            Links.make(Links.of(file), folder.parts(), files);
            sessions.restore(in);
            machine.restore(in);
            adopt(file, snapshot.getTermIndex(), files);
        });
        bytesSinceSnapshot = 0;
        deletedAtSnapshot = machine.files().deletedBytes();
        setLastAppliedTermIndex(snapshot.getTermIndex());
    }

    private void adopt(Path file, TermIndex at, Map<String, Long> files) throws IOException {
        lastSnapshotBytes = Files.size(file) + (long) LINK_WEIGHT * files.size();
        synced = files;
        latest = check.offer(file, at, files);
        Links.keepOnly(file);
    }

    private void pace() {
        for (long left;
                (left = pausedAt + Tuning.CHUNK_PACE_NANOS - System.nanoTime()) > 0
                        && !Thread.currentThread().isInterrupted(); ) {
            LockSupport.parkNanos(left);
        }
    }

    /** Ratis pauses it for each chunk of a leader's snapshot, and never says that a transfer has broken off. */
    private boolean isReceiving() {
        return paused && System.nanoTime() - pausedAt < CHUNK_NANOS;
    }

    private Trouble fail(Throwable cause) {
        Trouble first = trouble;
        if (first == null) {
            first = Trouble.of(folder.path(), cause);
            trouble = first;
        }
        return first;
    }
}
