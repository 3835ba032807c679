package io.belfry.tree;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.Values;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.node.TreeValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs this member's updates. Those of one path go in rounds: a round reads the node, applies every update that waits, and commits
 * once. So they never conflict with each other, and a busy path takes no more commits than a quiet one. Safe for any thread.
 */
final class Updates {
    private static final int MAX_OPEN = 65_536;

    /** After so many rounds in a row it rests, or a member that is further from the leader would never win. */
    private static final int ROUNDS_PER_REST = 4;

    private record Place(LogicalDatastoreType store, DataPath path) {}

    private final class Update<T> {
        final Class<T> type;
        final UnaryOperator<Optional<T>> change;
        final long deadline = broker.platform().nanoTime() + broker.deadline().toNanos();
        final CompletableFuture<Optional<T>> result = new CompletableFuture<>();

        /** Of its latest round. */
        Optional<T> value = Optional.empty();

        @Nullable
        Throwable failure;

        Update(Class<T> type, UnaryOperator<Optional<T>> change) {
            this.type = type;
            this.change = change;
        }

        /** Returns the node's next value, which is the present one if this fails. */
        @Nullable
        Object apply(Place place, @Nullable Object stored) {
            try {
                failure = null;
                Optional<T> before = Optional.ofNullable(stored).map(json -> TreeValues.read(json, place.path(), type));
                // Before the change, which may alter what it is given.
                Object known = jsonOf(place, before);
                value = requireNonNull(change.apply(before), "An update returned null, and not an Optional.");
                return Values.overlay(type, stored, known, jsonOf(place, value));
            } catch (RuntimeException | Error e) {
                failure = e;
                return stored;
            }
        }

        void end(@Nullable Throwable ofRound) {
            Throwable cause = failure == null ? ofRound : failure;
            if (cause == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(cause);
            }
        }
    }

    private final TreeBroker broker;

    /** For each path with a round under way, the updates that wait for the next. */
    private final Map<Place, List<Update<?>>> waiting = new HashMap<>();

    private int open;

    Updates(TreeBroker broker) {
        this.broker = broker;
    }

    <T> CompletionStage<Optional<T>> add(
            LogicalDatastoreType store, DataPath path, Class<T> type, UnaryOperator<Optional<T>> change) {
        Values.requireMapped(type);
        Place place = new Place(requireNonNull(store, "store"), requireNonNull(path, "path"));
        Update<T> update = new Update<>(requireNonNull(type, "type"), requireNonNull(change, "change"));
        boolean first;
        synchronized (this) {
            if (open >= MAX_OPEN) {
                return CompletableFuture.failedFuture(new DataException(
                        Reason.UNAVAILABLE,
                        "Nothing was committed. " + MAX_OPEN + " updates are already open on this member."));
            }
            open++;
            first = !waiting.containsKey(place);
            waiting.computeIfAbsent(place, unused -> new ArrayList<>(1)).add(update);
        }
        if (first) {
            run(place, List.of(), 0);
        }
        return update.result;
    }

    private void run(Place place, List<Update<?>> again, int wins) {
        List<Update<?>> round = new ArrayList<>(again);
        synchronized (this) {
            round.addAll(requireNonNull(waiting.put(place, new ArrayList<>(0))));
            if (round.isEmpty()) {
                waiting.remove(place);
                return;
            }
        }
        long start = broker.platform().nanoTime();
        Transaction transaction = new Transaction(broker);
        var unused = transaction
                .read(place.store(), place.path())
                .thenCompose(stored -> write(transaction, place, stored.orElse(null), round))
                .whenComplete((written, failure) -> conclude(place, round, causeOf(failure), wins, start));
    }

    private CompletionStage<Object> write(
            Transaction transaction, Place place, @Nullable Object stored, List<Update<?>> round) {
        Object next = stored;
        for (Update<?> update : round) {
            next = update.apply(place, next);
        }
        if (Objects.equals(next, stored)) {
            return CompletableFuture.completedFuture(place);
        }
        return (next == null
                        ? transaction.delete(place.store(), place.path())
                        : transaction.put(place.store(), place.path(), next))
                .commit()
                .thenApply(Object.class::cast);
    }

    private void conclude(Place place, List<Update<?>> round, @Nullable Throwable failure, int wins, long start) {
        Platform platform = broker.platform();
        long now = platform.nanoTime();
        boolean conflict = failure instanceof DataException data && data.reason() == Reason.CONFLICT;
        List<Update<?>> again = new ArrayList<>(0);
        List<Update<?>> ended = new ArrayList<>(round.size());
        round.forEach(update -> (conflict && update.deadline - now > 0 ? again : ended).add(update));
        synchronized (this) {
            open -= ended.size();
        }
        if (failure != null) {
            // What they threw, they threw at a value that may be outdated.
            round.forEach(update -> update.failure = conflict ? null : update.failure);
            run(place, again, 0);
        } else if (wins + 1 < ROUNDS_PER_REST) {
            run(place, again, wins + 1);
        } else {
            platform.schedule(() -> platform.listeners().execute(() -> run(place, again, 0)), restAfter(now - start));
        }
        ended.forEach(update -> update.end(failure));
    }

    /** Time for another member to read and commit. A round that waited for an election says nothing of that. */
    private static long restAfter(long roundNanos) {
        return Math.min(2 * roundNanos, TimeUnit.MILLISECONDS.toNanos(500));
    }

    private @Nullable Object jsonOf(Place place, Optional<?> value) {
        return value.isEmpty() ? null : Transaction.jsonOf(broker, place.store(), place.path(), value.get());
    }

    private static @Nullable Throwable causeOf(@Nullable Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
