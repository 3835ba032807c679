package io.belfry.testkit.internal.workload;

import io.belfry.api.PublishException;
import io.belfry.api.data.DataException;
import io.belfry.api.queue.QueueException;
import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.Journal;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Tells the failures that a fault can explain from those that nothing can. */
public final class Refusals {
    private Refusals() {}

    /** Notes how an operation ended. The stage fails if it did. */
    static <T> CompletionStage<T> noted(Journal journal, long id, CompletionStage<T> stage, Function<T, Fact> answer) {
        return stage.whenComplete((result, failure) -> journal.note(
                failure == null
                        ? answer.apply(result)
                        : new Fact.Undone(
                                id,
                                outcomeOf(failure).orElse(CallOutcome.UNKNOWN),
                                String.valueOf(causeOf(failure).getMessage()))));
    }

    public static Throwable causeOf(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    public static Optional<CallOutcome> outcomeOf(Throwable failure) {
        Throwable cause = causeOf(failure);
        String reason = "";
        if (cause instanceof DataException refusal) {
            reason = refusal.reason().name();
        } else if (cause instanceof QueueException refusal) {
            reason = refusal.reason().name();
        } else if (cause instanceof PublishException refusal) {
            reason = refusal.reason().name();
        }
        return switch (reason) {
            case "CONFLICT", "UNAVAILABLE", "REFUSED", "FULL", "UNSUPPORTED" -> Optional.of(CallOutcome.FAILED);
            // A listener that has failed may still have had its effect.
            case "UNKNOWN", "FAILED", "ABSENT" -> Optional.of(CallOutcome.UNKNOWN);
            default -> Optional.empty();
        };
    }
}
