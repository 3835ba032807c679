package io.belfry.topic.access;

import io.belfry.api.data.DataException;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicResult;
import io.belfry.topic.state.TopicsState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sends the topics' commands and reads to the log. Its stages fail with a {@link QueueException}. */
public record TopicProposer(ReplicatedLog log, TopicMachine machine, TopicHost host, Platform platform) {
    /** Time for an election, and short enough for an SQS client's patience after a long poll. */
    private static final Duration CALL = Duration.ofSeconds(15);

    /** Runs a call so that a refusal, whenever it comes, fails the stage with the exception itself. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        try {
            pass(call.get(), outcome);
        } catch (QueueException refusal) {
            outcome.completeExceptionally(refusal);
        }
        return outcome;
    }

    /** Has one stage end as another does. */
    public static <T> void pass(CompletableFuture<T> from, CompletableFuture<T> to) {
        var unused = from.whenComplete((value, failure) -> {
            if (failure == null) {
                to.complete(value);
            } else {
                to.completeExceptionally(causeOf(failure));
            }
        });
    }

    public static Throwable causeOf(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof DataException data
                ? new QueueException(
                        data.reason() == DataException.Reason.UNKNOWN ? Reason.UNKNOWN : Reason.UNAVAILABLE,
                        String.valueOf(data.getMessage()))
                : cause;
    }

    /** Whether a failure is one that ends by itself once there is a leader. */
    public static boolean isPassing(Throwable failure) {
        return causeOf(failure) instanceof QueueException refusal
                && (refusal.reason() == Reason.UNAVAILABLE || refusal.reason() == Reason.UNKNOWN);
    }

    public Duration deadline() {
        Duration commit = host.commitDeadline();
        return commit.compareTo(CALL) < 0 ? commit : CALL;
    }

    public CompletableFuture<long[]> submit(TopicCommand command) {
        return submit(command, log::propose);
    }

    /** Completes once this member's replica shows the effect too. */
    public CompletableFuture<long[]> submitAndApply(TopicCommand command) {
        return submit(command, log::proposeAndApply);
    }

    /** Completes once the log takes this release's commands, or fails with the members that keep it from that. */
    public CompletableFuture<?> reachLevel() {
        if (host.isAtLevel()) {
            return CompletableFuture.completedFuture(0);
        }
        return barrier().thenCompose(passed -> {
            Optional<String> why = host.isAtLevel() ? Optional.empty() : host.whyNotAtLevel();
            return why.isPresent()
                    ? CompletableFuture.failedFuture(new QueueException(Reason.UNSUPPORTED, why.get()))
                    : host.reachLevel();
        });
    }

    /** Like {@link #submitAndApply}, for a command that needs level 2. */
    public CompletableFuture<long[]> submitAtLevel(TopicCommand command) {
        return reachLevel().thenCompose(reached -> submitAndApply(command));
    }

    /**
     * Keeps a command that would change nothing from founding a {@linkplain ReplicatedLog#isBlank blank} member's shard, after
     * which the member could join no cluster.
     */
    public CompletableFuture<long[]> unlessBlank(
            Supplier<byte[]> resultIfBlank, Supplier<CompletableFuture<byte[]>> proposing) {
        CompletableFuture<byte[]> result = log.isBlank()
                ? barrier()
                        .thenCompose(passed -> log.isBlank()
                                ? CompletableFuture.completedFuture(resultIfBlank.get())
                                : proposing.get())
                : proposing.get();
        return result.thenApply(TopicResult::numbersOf);
    }

    /** Reads all that was committed before the call. It starts over if the replica was loaded anew meanwhile. */
    public <T> CompletableFuture<T> latest(Function<TopicsState, T> reader) {
        long loads = machine.loads();
        return barrier().thenCompose(passed -> {
            Optional<T> value = machine.read(
                    state -> machine.loads() == loads ? Optional.of(reader.apply(state)) : Optional.empty());
            return value.map(CompletableFuture::completedFuture).orElseGet(() -> latest(reader));
        });
    }

    private CompletableFuture<long[]> submit(
            TopicCommand command, BiFunction<byte[], Duration, CompletableFuture<byte[]>> way) {
        return command.mayBeFirst()
                ? way.apply(command.encode(), deadline()).thenApply(TopicResult::numbersOf)
                : unlessBlank(
                        () -> machine.answerWithoutTopics(command), () -> way.apply(command.encode(), deadline()));
    }

    private CompletableFuture<?> barrier() {
        return log.readBarrier(deadline());
    }
}
