package io.belfry.shard.internal;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This member's part in the shard. Safe for any thread. Stages complete on the executor that it was given, and fail with
 * a {@link DataException}.
 */
public final class Shard implements AutoCloseable {
    public static final String NAME = "default";
    public static final int MAX_COMMAND_BYTES = 4 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);
    private static final long TICK_MILLIS = 50;
    private static final long REST_MILLIS = 400;
    private static final long CLOSE_SECONDS = 20;
    private static final Duration CATCH_UP = Duration.ofMinutes(1);

    /** The courier, the keeper, deadlines, snapshots, and a change of voters. */
    private static final int THREADS = 5;

    /**
     * What the requests that wait for the log draw on.
     *
     * @param room how many bytes they may take now
     * @param drawn told of the bytes that they take and, negated, give back
     */
    public record Memory(LongSupplier room, LongConsumer drawn) {}

    private final Machine machine;
    private final Executor callbacks;
    private final Progress progress = new Progress();
    private final Outbox outbox;
    private final Keeper keeper;
    private final ScheduledThreadPoolExecutor threads =
            new ScheduledThreadPoolExecutor(THREADS, Shard::thread, new ThreadPoolExecutor.DiscardPolicy());
    private final Semaphore voterChanges = new Semaphore(1);
    private final Object keeping = new Object();
    private volatile @Nullable Future<?> voterChange;
    private volatile CompletableFuture<Void> voterOutcome = CompletableFuture.completedFuture(null);
    private volatile boolean closed;
    private CompletableFuture<?> catchingUp = CompletableFuture.completedFuture(0);

    public Shard(ShardSettings settings, Machine machine, Executor callbacks, Memory memory) {
        this.outbox = new Outbox(memory);
        this.machine = machine;
        this.callbacks = callbacks;
        this.keeper = new Keeper(settings, machine, progress);
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Starts in the background. */
    public void start() {
        threads.execute(new Courier(keeper, outbox, progress));
        repeat(this::keep);
        repeat(this::keepDeadlines);
        repeat(this::keepSnapshots);
    }

    /** Takes settings that name the same member. */
    public void configure(ShardSettings settings) {
        keeper.configure(settings);
    }

    /** Has a command applied once, after this member's earlier ones. Waits only while too many are queued. */
    public CompletableFuture<byte[]> submit(byte[] command, Duration deadline) {
        return send(Request.Kind.COMMAND, command, deadline);
    }

    /**
     * Like {@link #submit}, for a command of which one call may cause thousands. These keep their order among themselves,
     * and all other requests go first.
     */
    public CompletableFuture<byte[]> submitBulk(byte[] command, Duration deadline) {
        return send(Request.Kind.BULK, command, deadline);
    }

    /** Like {@link #submit}, and completes only once the machine here has applied the command too. */
    public CompletableFuture<byte[]> submitAndFollow(byte[] command, Duration deadline) {
        return send(Request.Kind.FOLLOWED, command, deadline);
    }

    /**
     * Like {@link #submit}, for a command that may be applied twice. It has no deadline and never waits, so the caller
     * bounds how many are open. On a {@linkplain #isBlank blank} shard it waits for the first command.
     */
    public CompletableFuture<byte[]> submitChore(byte[] command) {
        return send(Request.Kind.CHORE, command, Duration.ZERO);
    }

    /** Completes once the machine here has applied all that was committed, anywhere, before this call. */
    public CompletableFuture<?> barrier(Duration deadline) {
        return send(Request.Kind.BARRIER, new byte[0], deadline);
    }

    /** Whether this member is alone, and has never had a command. */
    public boolean isBlank() {
        return keeper.isBlank();
    }

    /** A blank member leads, and goes on leading while it founds its shard. */
    public boolean isLeader() {
        Engine engine = keeper.engine();
        return keeper.isBlank() || keeper.hasFounded() || (engine != null && engine.isLeader());
    }

    /** Whether it knows a leader, and has caught up with the shard since its replica was loaded. */
    public boolean isReady() {
        Engine engine = keeper.engine();
        return keeper.isBlank()
                || (engine != null && progress.isCaughtUp() && engine.leader().isPresent());
    }

    /** Why the machine's state is not one that the shard has had, if it is not. */
    public Optional<String> whyUnreadable() {
        Engine engine = keeper.engine();
        boolean loaded = engine != null
                && engine.replica().trouble() == null
                && (progress.applied() >= 0 || keeper.hasFounded());
        return !closed && (loaded || keeper.isBlank())
                ? Optional.empty()
                : Optional.of(obstacle().orElse("This member's replica is still being loaded."));
    }

    /** With the problems that its owner adds. */
    public ShardView view(List<String> problems) {
        return Standing.of(keeper, progress, machine.revision(), problems);
    }

    /** The members that vote, as far as this replica knows. */
    public List<String> voters() {
        return Optional.ofNullable(keeper.engine())
                .map(engine -> engine.roll().voters())
                .orElse(List.of());
    }

    /** Gives a member a vote, or takes it. */
    public CompletableFuture<Void> setVoter(String member, boolean votes) {
        if (closed || !voterChanges.tryAcquire()) {
            return CompletableFuture.failedFuture(new DataException(
                    Reason.UNAVAILABLE, closed ? "The shard has stopped." : "Another change of voters is under way."));
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        voterOutcome = done;
        voterChange = threads.submit(() -> {
            Runnable outcome = () -> done.complete(null);
            try {
                new VoterChange(keeper, member, votes).run();
            } catch (RuntimeException e) {
                outcome = () -> done.completeExceptionally(e);
            }
            voterChanges.release();
            callbacks.execute(outcome);
        });
        if (closed) {
            abandon(done);
        }
        return done;
    }

    /** Fails what is open, and returns once the port and the files are released. */
    @Override
    public void close() {
        closed = true;
        outbox.close();
        Optional.ofNullable(voterChange).ifPresent(change -> change.cancel(true));
        // Not by an interrupt, which would close the file that a thread is writing.
        threads.shutdown();
        synchronized (keeping) {
            keeper.close();
        }
        progress.fail(barrier -> true, "The shard has stopped.");
        try {
            if (!threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("The shard's threads have not ended within {} s.", CLOSE_SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        abandon(voterOutcome);
    }

    /** A change whose task never began has nobody else to end it. */
    private void abandon(CompletableFuture<Void> change) {
        if (!change.isDone()) {
            callbacks.execute(() -> change.completeExceptionally(
                    new DataException(Reason.UNKNOWN, "The shard stopped during the change of voters.")));
        }
    }

    private CompletableFuture<byte[]> send(Request.Kind kind, byte[] command, Duration deadline) {
        if (command.length > MAX_COMMAND_BYTES) {
            throw new IllegalArgumentException("A command has at most " + MAX_COMMAND_BYTES + " bytes.");
        }
        Request request = new Request(kind, command, deadline, callbacks);
        outbox.add(request);
        return request.result();
    }

    private Optional<String> obstacle() {
        return closed
                ? Optional.of("The shard has stopped.")
                : keeper.trouble()
                        .map(trouble -> "This member's replica is stopped. " + trouble)
                        .or(keeper::awaited)
                        .or(() -> Optional.ofNullable(keeper.engine())
                                .flatMap(engine -> engine.abstention().problem()));
    }

    private void keep() {
        synchronized (keeping) {
            if (!closed) {
                keeper.step();
            }
        }
    }

    private void keepDeadlines() {
        boolean stopped = keeper.trouble().isPresent();
        Predicate<Request> due =
                request -> request.nanosLeft() <= 0 || (stopped && request.kind() != Request.Kind.CHORE);
        String why = obstacle().orElse("No majority of the voters answered by the deadline. See belfry:shards.");
        outbox.fail(due, why);
        progress.fail(due, why);
        // Here, since the keeper may wait for other members for longer than an election takes.
        Optional.ofNullable(keeper.engine()).ifPresent(Engine::pauseElectionsIfAbstaining);
        if (!progress.isCaughtUp() && catchingUp.isDone() && keeper.engine() != null && outbox.hasRoom()) {
            catchingUp = barrier(CATCH_UP);
        }
    }

    private void keepSnapshots() {
        Engine engine = keeper.engine();
        if (engine != null && engine.replica().isSnapshotDue()) {
            engine.replica().draftSnapshot();
        }
        try {
            if (engine != null && engine.replica().hasDraft() && !engine.sparesAFollower()) {
                engine.adoptSnapshot();
            }
        } catch (IOException e) {
            LOG.debug("Ratis has not taken the snapshot yet.", e);
        }
    }

    private void repeat(Runnable task) {
        repeat(task, -1, 0);
    }

    /** Often while the replica starts, elects or applies entries; seldom while nothing happens. */
    private void repeat(Runnable task, long appliedBefore, long delayMillis) {
        Runnable turn = () -> {
            long applied = progress.applied();
            boolean rests = false;
            try {
                task.run();
                rests = applied == appliedBefore && keeper.engine() != null && isReady();
            } catch (RuntimeException | Error e) {
                LOG.error("A task of the shard failed; it runs again shortly.", e);
            }
            repeat(task, applied, rests ? REST_MILLIS : TICK_MILLIS);
        };
        var unused = threads.schedule(turn, delayMillis, TimeUnit.MILLISECONDS);
    }

    /** Ratis finds its own classes through the context loader, and its threads inherit that from these. */
    static Thread thread(Runnable task) {
        Thread thread = new Thread(null, task, "belfry-shard", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Shard.class.getClassLoader());
        return thread;
    }
}
