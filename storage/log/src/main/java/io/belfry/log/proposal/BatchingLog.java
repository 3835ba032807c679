package io.belfry.log.proposal;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The base of a replicated log: queues proposals, sends them in batches and enforces deadlines. A subclass adds the consensus. */
public abstract class BatchingLog implements ReplicatedLog, Consensus {
    private static final Duration CATCH_UP = Duration.ofMinutes(1);
    private static final String STOPPED = "The shard has stopped.";

    private record Leadership(Optional<String> leader, boolean leads, boolean ready, boolean blank) {}

    private final String shard;
    private final Platform platform;
    private final Executor callbacks;
    private final ProposalQueue queue;
    private final PeriodicTask ticking;
    private final AppliedIndex applied;
    private final BatchProposer proposer;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    // For the ticking task.
    private CompletableFuture<?> catchingUp = CompletableFuture.completedFuture(0);
    private @Nullable Leadership announced;
    private long appliedBefore = -1;

    /** Creates a log. {@code session} must be unique across all members and all their restarts. */
    @SuppressWarnings("this-escape") // Nothing runs before start.
    protected BatchingLog(
            LogSettings settings, Platform platform, Executor callbacks, MemoryAccount memory, UUID session) {
        this.shard = settings.shard();
        this.platform = platform;
        this.callbacks = callbacks;
        this.queue = new ProposalQueue(memory, platform);
        this.ticking = new PeriodicTask(platform, settings.idlePause(), this::tick);
        this.applied = new AppliedIndex(ticking::wake);
        this.proposer = new BatchProposer(this, queue, applied, platform, session);
    }

    /** Whether the replica has failed, so that waiting for it is in vain. */
    protected abstract boolean hasFailed();

    /** What keeps this replica from working, if it knows. */
    protected abstract Optional<String> obstacle();

    @Override
    public void start() {
        ticking.start();
    }

    @Override
    public final CompletableFuture<byte[]> propose(byte[] command, Duration deadline) {
        return enqueue(Proposal.Kind.COMMAND, command, deadline);
    }

    @Override
    public final CompletableFuture<byte[]> proposeBulk(byte[] command, Duration deadline) {
        return enqueue(Proposal.Kind.BULK, command, deadline);
    }

    @Override
    public final CompletableFuture<byte[]> proposeAndApply(byte[] command, Duration deadline) {
        return enqueue(Proposal.Kind.APPLIED_HERE, command, deadline);
    }

    @Override
    public final CompletableFuture<byte[]> proposeIdempotent(byte[] command) {
        return enqueue(Proposal.Kind.IDEMPOTENT, command, Duration.ZERO);
    }

    @Override
    public final CompletableFuture<byte[]> proposeDeclaration(Supplier<Optional<byte[]>> choice) {
        return enqueue(Proposal.chosenLater(choice, callbacks));
    }

    @Override
    public final CompletableFuture<byte[]> appendBatch(byte[] batch) {
        return append(batch).thenApply(CommandBatch.Answer::encode);
    }

    @Override
    public final CompletableFuture<?> readBarrier(Duration deadline) {
        return enqueue(Proposal.Kind.BARRIER, new byte[0], deadline);
    }

    @Override
    public final void onLeadershipChange(Runnable listener) {
        listeners.add(listener);
    }

    @Override
    public final boolean isReady() {
        return !closed && (isBlank() || (applied.isCaughtUp() && leader().isPresent()));
    }

    @Override
    public final Optional<String> whyUnreadable() {
        return !closed && (isBlank() || isLoaded())
                ? Optional.empty()
                : Optional.of(closed ? STOPPED : obstacle().orElse("This member's replica is still being loaded."));
    }

    @Override
    public void close() {
        closed = true;
        ticking.close();
        queue.close();
        applied.close(STOPPED);
    }

    /** Whether the machine has a state that the shard has had. */
    protected boolean isLoaded() {
        return applied.get() >= 0;
    }

    protected final boolean isClosed() {
        return closed;
    }

    protected final AppliedIndex applied() {
        return applied;
    }

    /** The leader or the replica's state may have changed. It never blocks. */
    protected final void changed() {
        ticking.wake();
    }

    /** Periodic upkeep, which must not wait for other members. Returns true while the log is busy, to be run many times a second. */
    protected boolean tick() {
        long now = platform.nanoTime();
        boolean failed = hasFailed();
        Predicate<Proposal> due = each -> each.nanosLeft(now) <= 0 || (failed && !each.isIdempotent());
        Optional<String> obstacle = obstacle();
        queue.fail(due, obstacle.orElseGet(() -> proposer.whyUnanswered(shard)));
        applied.fail(
                due,
                obstacle.orElse(
                        "This member's replica had not caught up with the leader by the deadline. See belfry:shards."));

        Leadership present = new Leadership(leader(), isLeader(), isReady(), isBlank());
        if (!applied.isCaughtUp() && catchingUp.isDone() && present.leader().isPresent() && queue.hasRoom()) {
            catchingUp = readBarrier(CATCH_UP);
        }
        proposer.wake();
        if (!present.equals(announced)) {
            announced = present;
            listeners.forEach(Runnable::run);
        }
        long before = appliedBefore;
        appliedBefore = applied.get();
        return !present.ready() || appliedBefore != before || queue.isBusy();
    }

    private CompletableFuture<byte[]> enqueue(Proposal.Kind kind, byte[] command, Duration deadline) {
        return enqueue(new Proposal(kind, command, platform.nanoTime() + deadline.toNanos(), callbacks));
    }

    private CompletableFuture<byte[]> enqueue(Proposal proposal) {
        queue.add(proposal);
        proposer.wake();
        return proposal.result();
    }
}
