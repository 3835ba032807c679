package io.belfry.http.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Digests;
import io.belfry.http.wire.Parameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** The actions that add messages to a topic: SNS's Publish and SQS's SendMessage, with their batches. */
record PublishActions(TopicService topics) {
    CompletionStage<ActionResult> publish(Parameters parameters) {
        Message message = MessageReader.ofSns(parameters);
        String arn = parameters.text("TargetArn").orElseGet(() -> parameters.required("TopicArn"));
        return push(Names.ofTopicArn(arn), List.of(message))
                .thenApply(ids -> reply -> reply.text("MessageId", ids.get(0)));
    }

    CompletionStage<ActionResult> publishBatch(Parameters parameters) {
        String topic = TopicActions.topicOf(parameters);
        Map<String, Parameters> entries =
                BatchRules.of(parameters.list("PublishBatchRequestEntries", "PublishBatchRequestEntries.member"));
        List<String> names = List.copyOf(entries.keySet());
        return asBatch(push(
                        topic,
                        entries.values().stream().map(MessageReader::ofSns).toList()))
                .thenApply(ids -> reply -> {
                    reply.members("Successful", "member", names, name -> member -> {
                        member.text("Id", name);
                        member.text("MessageId", ids.get(names.indexOf(name)));
                    });
                    reply.group("Failed", ActionResult.NONE);
                });
    }

    CompletionStage<ActionResult> send(QueueCall call) {
        Message message = MessageReader.ofSqs(call.parameters());
        ActionResult checksums = checksumsOf(message);
        return pushToQueue(call.topic(), List.of(message)).thenApply(ids -> reply -> {
            reply.text("MessageId", ids.get(0));
            checksums.writeTo(reply);
        });
    }

    CompletionStage<ActionResult> sendBatch(QueueCall call) {
        String queue = call.topic();
        Map<String, Parameters> entries =
                BatchRules.of(call.parameters().list("Entries", "SendMessageBatchRequestEntry"));
        List<String> names = List.copyOf(entries.keySet());
        List<Message> messages =
                entries.values().stream().map(MessageReader::ofSqs).toList();
        List<ActionResult> checksums =
                messages.stream().map(PublishActions::checksumsOf).toList();
        return asBatch(pushToQueue(queue, messages)).thenApply(ids -> reply -> {
            reply.list("Successful", "SendMessageBatchResultEntry", names, name -> entry -> {
                entry.text("Id", name);
                entry.text("MessageId", ids.get(names.indexOf(name)));
                checksums.get(names.indexOf(name)).writeTo(entry);
            });
            reply.list("Failed", "BatchResultErrorEntry", List.of(), none -> ActionResult.NONE);
        });
    }

    /** A subscription shares its topic's entries with the others, which must not get what was meant for one. */
    private CompletionStage<List<String>> pushToQueue(String queue, List<Message> messages) {
        return push(queue, messages)
                .exceptionallyCompose(failure -> AwsFault.of(failure).problem() != AwsError.NO_SUCH_TOPIC
                        ? CompletableFuture.failedStage(failure)
                        : topics.consumer(queue).thenApply(consumer -> {
                            throw consumer.topic().equals(queue)
                                    ? AwsFault.of(failure)
                                    : AwsFault.unsupported("The queue " + queue
                                            + " is a subscription, and gets only what its topic gets. Send to "
                                            + consumer.topic() + ".");
                        }));
    }

    /** All or none, so that a batch keeps its order and a retry of it cannot be partial. */
    private CompletionStage<List<String>> push(String topic, List<Message> messages) {
        if (!Names.isFifo(topic)
                || messages.stream().allMatch(each -> each.deduplicationId().isPresent())) {
            return topics.push(topic, messages);
        }
        return topics.meta(topic)
                .thenCompose(view -> topics.push(
                        topic,
                        view.attributes().containsKey(TopicAttributes.CONTENT_DEDUPLICATION)
                                ? messages.stream()
                                        .map(PublishActions::identified)
                                        .toList()
                                : messages));
    }

    private static Message identified(Message message) {
        return message.withDeduplicationId(message.deduplicationId()
                .orElseGet(
                        () -> Digests.hex(Digests.sha256().digest(message.body().getBytes(UTF_8)))));
    }

    private static CompletionStage<List<String>> asBatch(CompletionStage<List<String>> push) {
        return push.exceptionally(failure -> {
            AwsFault fault = AwsFault.of(failure);
            throw fault.problem() == AwsError.TOO_LARGE
                    ? new AwsFault(AwsError.BATCH_TOO_LARGE, fault.text())
                    : new CompletionException(failure);
        });
    }

    private static ActionResult checksumsOf(Message message) {
        String body = Checksums.ofBody(message);
        Optional<String> attributes =
                Optional.of(message.attributes()).filter(all -> !all.isEmpty()).map(Checksums::ofAttributes);
        return reply -> {
            reply.text("MD5OfMessageBody", body);
            attributes.ifPresent(checksum -> reply.text("MD5OfMessageAttributes", checksum));
        };
    }
}
