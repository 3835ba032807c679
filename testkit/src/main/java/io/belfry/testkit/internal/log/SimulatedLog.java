package io.belfry.testkit.internal.log;

import io.belfry.api.data.DataException;
import io.belfry.log.internal.LeaderTime;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.BatchingLog;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.log.proposal.EntryApplier;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** One run of one member's replica of a {@link SimulatedGroup}. All but the consensus is the code that ships. */
final class SimulatedLog extends BatchingLog {
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int ENTRIES_PER_SNAPSHOT = 40;

    private final SimulatedGroup group;
    private final LogSettings settings;
    private final StateMachine machine;
    private final SimulatedDisk disk;
    private final Platform platform;
    private final long run;
    private EntryApplier applier;
    private volatile Optional<String> leader = Optional.empty();
    private volatile long term;
    private long heardAt;

    SimulatedLog(
            SimulatedGroup group,
            LogSettings settings,
            StateMachine machine,
            SimulatedDisk disk,
            Platform platform,
            Executor callbacks,
            MemoryAccount memory) {
        super(
                settings,
                platform,
                callbacks,
                memory,
                new UUID(group.random().nextLong(), group.random().nextLong()));
        this.group = group;
        this.settings = settings;
        this.machine = machine;
        this.disk = disk;
        this.platform = platform;
        this.run = group.random().nextLong();
        this.applier = new EntryApplier(machine);
    }

    @Override
    public void start() {
        synchronized (group) {
            load();
            group.join(this);
        }
        super.start();
    }

    @Override
    public void configure(LogSettings next) {
        // Its members and its folder stay as they are.
    }

    @Override
    public boolean isBlank() {
        return false;
    }

    @Override
    public boolean isLeader() {
        return leader.equals(Optional.of(member()));
    }

    @Override
    public ReplicaStatus status(List<String> problems) {
        SimulatedDisk.Snapshot taken = disk.snapshot;
        long snapshot = taken == null ? -1 : taken.index();
        return new ReplicaStatus(
                settings.placement().map(placement -> settings.shard()),
                leader,
                voters(),
                List.of(),
                isReady(),
                false,
                machine.revision(),
                term,
                applied().get(),
                snapshot,
                machine.files().bytes(),
                problems);
    }

    @Override
    public List<String> voters() {
        return group.voters();
    }

    @Override
    public CompletableFuture<Void> setVoter(String member, boolean votes) {
        return settings.placement().isPresent()
                ? group.setVoter(this, member, votes).thenRunAsync(() -> {}, platform.listeners())
                : CompletableFuture.failedFuture(new DataException(
                        DataException.Reason.INVALID, "Every member of a simulated default shard votes."));
    }

    @Override
    public CompletableFuture<Boolean> transferLeadership(String member) {
        return group.transferLeadership(this, member);
    }

    @Override
    public void close() {
        super.close();
        synchronized (group) {
            group.leave(this);
            machine.files().close();
        }
    }

    @Override
    public Optional<String> leader() {
        return leader;
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> append(byte[] batch) {
        return group.append(this, batch);
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> readIndex() {
        return group.readIndex(this);
    }

    @Override
    public void found() {
        throw new IllegalStateException("A simulated shard is never blank.");
    }

    @Override
    protected boolean hasFailed() {
        return false;
    }

    @Override
    protected Optional<String> obstacle() {
        return Optional.empty();
    }

    String member() {
        return settings.memberName();
    }

    StateMachine machine() {
        return machine;
    }

    boolean hasApplied(long index) {
        return applied().get() >= index;
    }

    /** Starts from its disk, with no leader. */
    void load() {
        believe(Optional.empty());
        machine.reset();
        applied().reset();
        applier = new EntryApplier(machine);
        loadSnapshot();
        applyUpTo(group.random().nextLong(-1, disk.applied + 1));
    }

    /** Hears from the leader, who sends its snapshot in place of the entries before that. */
    void follow(SimulatedLog office, long committed) {
        SimulatedDisk.Snapshot offered = office.disk.snapshot;
        if (offered != null && offered.index() > applied().get() + 1) {
            disk.snapshot = offered;
            loadSnapshot();
        }
        applyUpTo(committed);
        heardAt = platform.nanoTime();
        term = group.term();
        believe(Optional.of(office.member()));
    }

    void forgetSilentLeader() {
        if (platform.nanoTime() - heardAt > SILENCE_NANOS) {
            believe(Optional.empty());
        }
    }

    byte[] entryOf(byte[] batch) {
        try {
            byte[] prefix = applier.prefixFor(new ByteArrayInputStream(batch), LeaderTime.now(run, platform));
            return ByteBuffer.allocate(prefix.length + batch.length)
                    .put(prefix)
                    .put(batch)
                    .array();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the results of the last entry. */
    List<byte[]> applyUpTo(long last) {
        List<byte[]> results = List.of();
        try {
            for (long index = applied().get() + 1; index <= last; index++) {
                byte[] entry = group.entry(index);
                results = entry.length == 0 ? List.of() : applier.apply(new ByteArrayInputStream(entry));
                disk.applied = Math.max(disk.applied, index);
                applied().advance(index);
                if (group.random().nextInt(ENTRIES_PER_SNAPSHOT) == 0 && applier.canCapture()) {
                    disk.takeSnapshot(index, applier, machine.files());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return results;
    }

    private void loadSnapshot() {
        try {
            applied().advance(disk.load(applier, machine.files()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void believe(Optional<String> next) {
        if (!next.equals(leader)) {
            leader = next;
            changed();
        }
    }
}
