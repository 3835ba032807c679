package io.belfry.queue.client;

import io.belfry.api.data.DataException;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.queue.state.Command;
import io.belfry.queue.state.QueueMachine;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Result;
import io.belfry.shard.internal.Shard;
import io.belfry.tree.internal.Annex;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;

/** The shard, as the queue's services use it. Its stages fail with a {@link QueueException}. */
public record Log(Annex.Host host, QueueMachine machine, Gate gate) {
    /** Time for an election, and short enough for an SQS client's patience after a long poll. */
    private static final Duration CALL = Duration.ofSeconds(15);

    /** Runs a call so that a refusal, whenever it comes, fails the stage with the exception itself. */
    static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        try {
            var unused = call.get().whenComplete((value, failure) -> {
                if (failure == null) {
                    outcome.complete(value);
                } else {
                    outcome.completeExceptionally(causeOf(failure));
                }
            });
        } catch (QueueException refusal) {
            outcome.completeExceptionally(refusal);
        }
        return outcome;
    }

    static Throwable causeOf(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof DataException data
                ? new QueueException(
                        data.reason() == DataException.Reason.UNKNOWN ? Reason.UNKNOWN : Reason.UNAVAILABLE,
                        String.valueOf(data.getMessage()))
                : cause;
    }

    Shard shard() {
        return host.shard();
    }

    Duration deadline() {
        Duration commit = host.deadline().get();
        return commit.compareTo(CALL) < 0 ? commit : CALL;
    }

    CompletableFuture<long[]> submit(Command command) {
        return gate.pass(command, this::barrier, bytes -> shard().submit(bytes, deadline()))
                .thenApply(Result::numbersOf);
    }

    /** Completes once this member's replica shows the effect too. */
    CompletableFuture<long[]> submitAndFollow(Command command) {
        return gate.pass(command, this::barrier, bytes -> shard().submitAndFollow(bytes, deadline()))
                .thenApply(Result::numbersOf);
    }

    /** Reads all that was committed before the call. It starts over if the replica was loaded anew meanwhile. */
    <T> CompletableFuture<T> latest(Function<QueueState, T> reader) {
        long loads = machine.loads();
        return barrier().thenCompose(passed -> {
            Optional<T> value = machine.read(
                    state -> machine.loads() == loads ? Optional.of(reader.apply(state)) : Optional.empty());
            return value.map(CompletableFuture::completedFuture).orElseGet(() -> latest(reader));
        });
    }

    private CompletableFuture<?> barrier() {
        return shard().barrier(deadline());
    }
}
