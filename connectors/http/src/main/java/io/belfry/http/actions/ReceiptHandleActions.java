package io.belfry.http.actions;

import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What a consumer does with a receipt handle: delete the message, or change how long it is hidden. */
final class ReceiptHandleActions {
    private static final String HANDLE = "ReceiptHandle";
    private static final String RANGE_START = "range-start";
    private static final String RANGE_END = "range-end";

    /** What fails one entry of a batch. Anything else fails the call, so that the client tries all of it again. */
    private static final Set<AwsError> OF_ONE_ENTRY =
            Set.of(AwsError.INVALID_HANDLE, AwsError.NOT_IN_FLIGHT, AwsError.INVALID, AwsError.MISSING);

    private record Outcome(String id, Optional<AwsFault> fault) {}

    private final TopicService topics;

    ReceiptHandleActions(TopicService topics) {
        this.topics = topics;
    }

    CompletionStage<ActionResult> delete(QueueCall call) {
        return Action.silently(topics.trim(call.topic(), call.parameters().required(HANDLE)));
    }

    CompletionStage<ActionResult> changeVisibility(QueueCall call) {
        return Action.silently(change(call.topic(), call.parameters()));
    }

    /** Deletes a range only if the ids are range-start and range-end. Any other pair is two messages, perhaps with undone ones between. */
    CompletionStage<ActionResult> deleteBatch(QueueCall call) {
        String topic = call.topic();
        Map<String, Parameters> entries =
                BatchRules.of(call.parameters().list("Entries", "DeleteMessageBatchRequestEntry"));
        Parameters start = entries.get(RANGE_START);
        Parameters end = entries.get(RANGE_END);
        List<? extends CompletionStage<?>> effects = start != null && end != null && entries.size() == 2
                ? Collections.nCopies(2, topics.trim(topic, handleOf(start), handleOf(end)))
                : topics.trimEach(
                        topic,
                        entries.values().stream()
                                .map(ReceiptHandleActions::handleOf)
                                .toList());
        return report("DeleteMessageBatchResultEntry", List.copyOf(entries.keySet()), effects);
    }

    CompletionStage<ActionResult> changeVisibilityBatch(QueueCall call) {
        String topic = call.topic();
        Map<String, Parameters> entries =
                BatchRules.of(call.parameters().list("Entries", "ChangeMessageVisibilityBatchRequestEntry"));
        List<CompletionStage<Void>> effects = new ArrayList<>();
        for (Parameters entry : entries.values()) {
            try {
                effects.add(change(topic, entry));
            } catch (AwsFault fault) {
                effects.add(CompletableFuture.failedStage(fault));
            }
        }
        return report("ChangeMessageVisibilityBatchResultEntry", List.copyOf(entries.keySet()), effects);
    }

    private CompletionStage<Void> change(String topic, Parameters parameters) {
        int seconds = parameters
                .number("VisibilityTimeout", 0, ReceiveAction.MAX_VISIBILITY)
                .orElseThrow(() -> Parameters.missing("VisibilityTimeout"));
        return topics.changeVisibility(topic, parameters.required(HANDLE), Duration.ofSeconds(seconds));
    }

    /** Accepts an empty handle, so that it fails only its own entry, like any other invalid handle. */
    private static String handleOf(Parameters entry) {
        return entry.text(HANDLE).orElseThrow(() -> Parameters.missing(HANDLE));
    }

    private static CompletionStage<ActionResult> report(
            String item, List<String> ids, List<? extends CompletionStage<?>> effects) {
        CompletionStage<List<Outcome>> all = CompletableFuture.completedFuture(new ArrayList<>());
        for (int i = 0; i < ids.size(); i++) {
            String id = ids.get(i);
            all = all.thenCombine(
                    effects.get(i).handle((done, failure) -> outcome(id, failure)), (earlier, outcome) -> {
                        earlier.add(outcome);
                        return earlier;
                    });
        }
        return all.thenApply(outcomes -> reply -> {
            List<Outcome> done =
                    outcomes.stream().filter(one -> one.fault().isEmpty()).toList();
            List<Outcome> failed =
                    outcomes.stream().filter(one -> one.fault().isPresent()).toList();
            reply.list("Successful", item, done, ReceiptHandleActions::describe);
            reply.list("Failed", "BatchResultErrorEntry", failed, ReceiptHandleActions::describe);
        });
    }

    private static Outcome outcome(String id, @Nullable Throwable failure) {
        if (failure != null && !OF_ONE_ENTRY.contains(AwsFault.of(failure).problem())) {
            throw new CompletionException(failure);
        }
        return new Outcome(id, Optional.ofNullable(failure).map(AwsFault::of));
    }

    private static ActionResult describe(Outcome outcome) {
        return reply -> {
            reply.text("Id", outcome.id());
            outcome.fault().ifPresent(fault -> {
                reply.flag("SenderFault", true);
                reply.text("Code", fault.problem().entryCode());
                reply.text("Message", fault.text());
            });
        };
    }
}
