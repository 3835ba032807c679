package io.belfry.http.actions;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.Fault;
import io.belfry.http.wire.Parameters;
import io.belfry.http.wire.Problem;
import io.belfry.http.wire.Result;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** Publish and PublishBatch. The topic judges the messages. */
final class Publishing {
    private final TopicService topics;

    Publishing(TopicService topics) {
        this.topics = topics;
    }

    CompletionStage<Result> publish(Parameters parameters) {
        String arn = parameters.text("TargetArn").orElseGet(() -> parameters.required("TopicArn"));
        return topics.push(Names.ofTopicArn(arn), messageOf(parameters))
                .thenApply(id -> reply -> reply.text("MessageId", id));
    }

    /** All or none, so that a batch keeps its order and a retry of it cannot be partial. */
    CompletionStage<Result> publishBatch(Parameters parameters) {
        String topic = Names.ofTopicArn(parameters.required("TopicArn"));
        Map<String, Parameters> entries =
                Batch.of(parameters.list("PublishBatchRequestEntries", "PublishBatchRequestEntries.member"));
        List<String> ids = List.copyOf(entries.keySet());
        return topics.push(
                        topic,
                        entries.values().stream().map(Publishing::messageOf).toList())
                .handle((messageIds, failure) -> {
                    if (failure == null) {
                        return describe(ids, messageIds);
                    }
                    Fault fault = Fault.of(failure);
                    throw fault.problem() == Problem.TOO_LARGE
                            ? new Fault(Problem.BATCH_TOO_LARGE, fault.text())
                            : new CompletionException(failure);
                });
    }

    private static Result describe(List<String> ids, List<String> messageIds) {
        return reply -> {
            reply.group("Successful", successful -> {
                for (int i = 0; i < ids.size(); i++) {
                    String id = ids.get(i);
                    String messageId = messageIds.get(i);
                    successful.group("member", member -> {
                        member.text("Id", id);
                        member.text("MessageId", messageId);
                    });
                }
            });
            reply.group("Failed", Result.NONE);
        };
    }

    private static Message messageOf(Parameters parameters) {
        Map<String, MessageAttribute> attributes = new HashMap<>();
        for (Parameters entry : parameters.list("MessageAttributes", "MessageAttributes.entry")) {
            String name = entry.required("Name");
            if (attributes.put(name, attributeOf(name, entry)) != null) {
                throw new Fault(Problem.INVALID, "The message attribute " + Fault.quote(name) + " appears twice.");
            }
        }
        String body = parameters.required("Message");
        return attributes.isEmpty() ? Message.of(body) : Message.of(body, attributes);
    }

    private static MessageAttribute attributeOf(String name, Parameters entry) {
        String type = entry.required("Value.DataType");
        Optional<String> text = entry.text("Value.StringValue");
        Optional<String> binary = entry.text("Value.BinaryValue");
        if (text.isPresent() == binary.isPresent()) {
            throw new Fault(
                    Problem.INVALID,
                    "The message attribute " + Fault.quote(name) + " needs one of StringValue and BinaryValue.");
        }
        if (text.isPresent()) {
            return MessageAttribute.of(type, text.get());
        }
        try {
            return MessageAttribute.of(type, Base64.getDecoder().decode(binary.orElseThrow()));
        } catch (IllegalArgumentException e) {
            throw new Fault(Problem.INVALID, "The BinaryValue of " + Fault.quote(name) + " is not Base64.");
        }
    }
}
