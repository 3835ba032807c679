package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.Commit;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.node.TreeCodec;
import io.belfry.tree.node.TreeValues;
import io.belfry.tree.node.Weight;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeResult;
import io.belfry.tree.state.Trees;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Collects reads and writes into one command. Reads complete on other threads, so it locks itself. */
final class Transaction implements DataTransaction {
    private static final Duration MAX_DEADLINE = Duration.ofDays(1);

    /** Limits a transaction's heap: small objects take seventy times their encoded size, and every replica decodes before it can refuse. */
    private static final long MAX_WEIGHT = Runtime.getRuntime().maxMemory() / 8;

    /** What a command takes beside its reads and writes. */
    private static final int HEAD_BYTES = 20;

    /** What a read or write takes at most beside its path's names and its value. */
    private static final int OVERHEAD_BYTES = 12;

    private record Committed(long revision) implements Commit {}

    private record Place(LogicalDatastoreType store, DataPath path) {}

    private final TreeBroker broker;
    private final Set<Place> reads = new LinkedHashSet<>();
    private final List<TreeCommand.Step> steps = new ArrayList<>(1);
    private final Set<Long> tokens = new LinkedHashSet<>(0);
    private @Nullable CompletableFuture<Trees> base;

    /** The base with the first so many steps applied, so that a read applies only those since the last. */
    private @Nullable CompletableFuture<Trees> written;

    private int stepsWritten;
    private @Nullable String refusal;
    private int room = ReplicatedLog.MAX_COMMAND_BYTES - HEAD_BYTES;
    private long weight;
    private boolean committed;

    Transaction(TreeBroker broker) {
        this.broker = broker;
    }

    @Override
    public synchronized CompletionStage<Optional<Object>> read(LogicalDatastoreType store, DataPath path) {
        requireOpen();
        requireNonNull(store, "store");
        spend(path, 0);
        reads.add(new Place(store, path));
        List<TreeCommand.Step> recent = List.copyOf(steps.subList(stepsWritten, steps.size()));
        if (base == null) {
            base = broker.latest();
        }
        stepsWritten = steps.size();
        written = Objects.requireNonNullElse(written, base).thenApply(trees -> {
            try {
                return TreeChange.of(trees, recent).after();
            } catch (IllegalArgumentException e) {
                throw new DataException(Reason.INVALID, String.valueOf(e.getMessage()));
            }
        });
        return written.thenApply(trees -> trees.read(store, path));
    }

    @Override
    public <T> CompletionStage<Optional<T>> read(LogicalDatastoreType store, DataPath path, Class<T> type) {
        return read(store, path).thenApply(found -> found.map(json -> TreeValues.read(json, path, type)));
    }

    @Override
    public DataTransaction put(LogicalDatastoreType store, DataPath path, @Nullable Object value) {
        return add(store, Write.Kind.PUT, path, value);
    }

    @Override
    public DataTransaction merge(LogicalDatastoreType store, DataPath path, @Nullable Object value) {
        return add(store, Write.Kind.MERGE, path, value);
    }

    @Override
    public DataTransaction delete(LogicalDatastoreType store, DataPath path) {
        return add(store, Write.Kind.DELETE, path, null);
    }

    @Override
    public synchronized DataTransaction requireToken(long token) {
        requireOpen();
        if (token <= 0) {
            refusal = "A fencing token is above zero, but this is " + token + ". Only an exclusive instance gets one.";
            throw new IllegalArgumentException(refusal);
        }
        if (tokens.add(token)) {
            spend(DataPath.of(), 0);
        }
        return this;
    }

    @Override
    public CompletionStage<Commit> commit() {
        return commit(broker.deadline());
    }

    @Override
    public CompletionStage<Commit> commit(Duration deadline) {
        if (deadline.isNegative() || deadline.isZero() || deadline.compareTo(MAX_DEADLINE) > 0) {
            throw new IllegalArgumentException(
                    "A deadline is more than zero and at most a day, but this is " + deadline + ".");
        }
        CompletableFuture<Trees> read;
        synchronized (this) {
            requireOpen();
            committed = true;
            if (refusal != null) {
                return CompletableFuture.failedFuture(
                        new DataException(Reason.INVALID, refusal + " Nothing was committed."));
            }
            read = base;
        }
        long start = broker.platform().nanoTime();
        Trees seen;
        try {
            seen = read == null ? Trees.EMPTY : await(read, deadline);
        } catch (DataException e) {
            return CompletableFuture.failedFuture(e);
        }
        List<TreeCommand.Read> witnesses = reads.stream()
                .map(place -> seen.witness(place.store(), place.path()))
                .toList();
        boolean adds = steps.stream().anyMatch(step -> step.write().kind() != Write.Kind.DELETE);
        TreeCommand.Transact transact = new TreeCommand.Transact(broker.quota(), witnesses, steps);
        if (!tokens.isEmpty() && !broker.knowsLeases()) {
            return CompletableFuture.failedFuture(new DataException(
                    Reason.UNAVAILABLE, "This member's replica knows of no fencing token yet. Nothing was committed."));
        }
        return broker.submit(
                        (tokens.isEmpty() ? transact : new TreeCommand.Fenced(List.copyOf(tokens), transact)).encode(),
                        adds,
                        deadline.minusNanos(broker.platform().nanoTime() - start))
                .thenApply(Transaction::commitOf);
    }

    static Commit commitOf(byte[] result) {
        return new Committed(TreeResult.revisionOf(result));
    }

    /** A value as the JSON that a put would store. Throws what a put throws. */
    static @Nullable Object jsonOf(TreeBroker broker, LogicalDatastoreType store, DataPath path, Object value) {
        Transaction trial = new Transaction(broker);
        trial.put(store, path, value);
        return trial.onlyStep().write().value();
    }

    synchronized TreeCommand.Step onlyStep() {
        return steps.get(0);
    }

    /** A commit depends on what its reads have seen. Waiting here, for one that is not answered yet, keeps commits in order. */
    private Trees await(CompletableFuture<Trees> read, Duration deadline) {
        Platform platform = broker.platform();
        long end = platform.nanoTime() + deadline.toNanos();
        Thread waiter = Thread.currentThread();
        if (!read.isDone()) {
            var unused = read.whenComplete((trees, failure) -> LockSupport.unpark(waiter));
        }
        while (!read.isDone() && !waiter.isInterrupted() && end - platform.nanoTime() > 0) {
            platform.park(end - platform.nanoTime());
        }
        String cause =
                waiter.isInterrupted() ? "The wait for it was interrupted." : "It was not answered by the deadline.";
        try {
            if (read.isDone()) {
                return read.join();
            }
        } catch (CompletionException e) {
            cause = String.valueOf(requireNonNull(e.getCause()).getMessage());
        }
        throw new DataException(
                Reason.UNAVAILABLE, "Nothing was committed, since a read of the transaction failed. " + cause);
    }

    private synchronized DataTransaction add(
            LogicalDatastoreType store, Write.Kind kind, DataPath path, @Nullable Object value) {
        requireOpen();
        try {
            WrittenValue given = new WrittenValue(kind, path, value);
            spend(path, given.bytes());
            requireHeap(path, weight + given.leastWeight());
            Write write = new Write(kind, path, given.copy());
            weight += Weight.of(write.value());
            requireHeap(path, weight);
            steps.add(new TreeCommand.Step(requireNonNull(store, "store"), write));
            return this;
        } catch (RuntimeException e) {
            refusal = Objects.requireNonNullElse(refusal, String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private void spend(DataPath path, int valueBytes) {
        int bytes = OVERHEAD_BYTES + valueBytes + TreeCodec.sizeOf(path);
        if (bytes > room) {
            refusal = "The path \"" + path + "\" takes the transaction past its limit of "
                    + (ReplicatedLog.MAX_COMMAND_BYTES >> 20) + " MiB. Split it into several.";
            throw new IllegalArgumentException(refusal);
        }
        room -= bytes;
    }

    private static void requireHeap(DataPath path, long weight) {
        if (weight > MAX_WEIGHT) {
            throw new IllegalArgumentException("The path \"" + path + "\" takes the transaction past "
                    + (MAX_WEIGHT >> 20) + " MiB of memory, an eighth of the heap. Split it into several.");
        }
    }

    private void requireOpen() {
        if (committed) {
            throw new IllegalStateException("This transaction has been committed. Start another.");
        }
    }
}
