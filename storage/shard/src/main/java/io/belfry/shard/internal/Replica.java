package io.belfry.shard.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
    private static final long CHUNK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Folder folder;
    private final Machine machine;
    private final int snapshotBytes;
    private final LongConsumer onApplied;
    private final SimpleStateMachineStorage storage = new SimpleStateMachineStorage();

    // Guarded by this.
    private final Sessions sessions = new Sessions();
    private long bytesSinceSnapshot;
    private long lastSnapshotBytes;
    private boolean retired;

    private volatile @Nullable TermIndex drafted;
    private volatile @Nullable Trouble trouble;
    private volatile boolean paused;
    private volatile long pausedAt;

    Replica(Folder folder, Machine machine, int snapshotBytes, LongConsumer onApplied) {
        this.folder = folder;
        this.machine = machine;
        this.snapshotBytes = snapshotBytes;
        this.onApplied = onApplied;
    }

    /** Why it cannot go on, if it cannot. */
    @Nullable
    Trouble trouble() {
        return trouble;
    }

    /** Ratis's threads may outlast its close, and the machine goes on to another replica. */
    synchronized void retire() {
        retired = true;
    }

    /** Never sooner than the log outweighs the last one, so that the cost of a commit does not grow with the state. */
    synchronized boolean isSnapshotDue() {
        return drafted == null && bytesSinceSnapshot >= Math.max(snapshotBytes, lastSnapshotBytes);
    }

    boolean hasDraft() {
        return drafted != null;
    }

    /** Writes a snapshot for {@link #takeSnapshot} to find. For one thread. */
    void draftSnapshot() {
        TermIndex at;
        Machine.Image ofSessions;
        Machine.Image ofMachine;
        synchronized (this) {
            if (retired) {
                return;
            }
            at = getLastAppliedTermIndex();
            ofSessions = sessions.capture();
            ofMachine = machine.capture();
            bytesSinceSnapshot = 0;
        }
        try {
            SnapshotFile.write(folder.draft(), getGroupId().getUuid(), at.getIndex(), out -> {
                ofSessions.write(out);
                ofMachine.write(out);
            });
            drafted = at;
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
        if (snapshot != null && !retired) {
            Path file = snapshot.getFile().getPath();
            try {
                // Ratis has not synced one that it received, and has dropped the log that it replaces.
                Folder.sync(file);
                SnapshotFile.read(folder.path(), file, getGroupId().getUuid(), in -> {
                    sessions.restore(in);
                    machine.restore(in);
                });
                lastSnapshotBytes = Files.size(file);
            } catch (IOException | RuntimeException e) {
                throw fail(e);
            }
            bytesSinceSnapshot = 0;
            setLastAppliedTermIndex(snapshot.getTermIndex());
            onApplied.accept(snapshot.getIndex());
        }
        paused = false;
    }

    /** Keeps an entry that no replica could read out of the log. */
    @Override
    public TransactionContext startTransaction(RaftClientRequest request) throws IOException {
        Batch.decode(request.getMessage().getContent());
        return super.startTransaction(request);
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
            results = sessions.applyOnce(Batch.decode(data), machine);
        } catch (IOException | RuntimeException e) {
            retired = true;
            trouble = new Trouble("It cannot apply entry " + entry.getIndex() + " of the log (" + e
                    + "). If other members run a later release, upgrade this one.");
            return CompletableFuture.failedFuture(e);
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
        TermIndex at = drafted;
        SingleFileSnapshotInfo latest = storage.getLatestSnapshot();
        try {
            if (at == null || retired || isReceiving() || (latest != null && latest.getIndex() >= at.getIndex())) {
                return RaftLog.INVALID_LOG_INDEX;
            }
            Path file = storage.getSnapshotFile(at.getTerm(), at.getIndex()).toPath();
            Files.move(folder.draft(), file, StandardCopyOption.ATOMIC_MOVE);
            Folder.sync(file.resolveSibling("."));
            lastSnapshotBytes = Files.size(file);
            storage.updateLatestSnapshot(new SingleFileSnapshotInfo(new FileInfo(file, null), at));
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
