package io.belfry.http.actions;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** The SNS actions Publish and PublishBatch. The topic service validates the messages. */
final class PublishActions {
    private final TopicService topics;

    PublishActions(TopicService topics) {
        this.topics = topics;
    }

    CompletionStage<ActionResult> publish(Parameters parameters) {
        String arn = parameters.text("TargetArn").orElseGet(() -> parameters.required("TopicArn"));
        return topics.push(Names.ofTopicArn(arn), messageOf(parameters))
                .thenApply(id -> reply -> reply.text("MessageId", id));
    }

    /** All or none, so that a batch keeps its order and a retry of it cannot be partial. */
    CompletionStage<ActionResult> publishBatch(Parameters parameters) {
        String topic = Names.ofTopicArn(parameters.required("TopicArn"));
        Map<String, Parameters> entries =
                BatchRules.of(parameters.list("PublishBatchRequestEntries", "PublishBatchRequestEntries.member"));
        List<String> ids = List.copyOf(entries.keySet());
        return topics.push(
                        topic,
                        entries.values().stream().map(PublishActions::messageOf).toList())
                .handle((messageIds, failure) -> {
                    if (failure == null) {
                        return describe(ids, messageIds);
                    }
                    AwsFault fault = AwsFault.of(failure);
                    throw fault.problem() == AwsError.TOO_LARGE
                            ? new AwsFault(AwsError.BATCH_TOO_LARGE, fault.text())
                            : new CompletionException(failure);
                });
    }

    private static ActionResult describe(List<String> ids, List<String> messageIds) {
        return reply -> {
            reply.members("Successful", "member", ids, id -> member -> {
                member.text("Id", id);
                member.text("MessageId", messageIds.get(ids.indexOf(id)));
            });
            reply.group("Failed", ActionResult.NONE);
        };
    }

    private static Message messageOf(Parameters parameters) {
        Map<String, MessageAttribute> attributes = new HashMap<>();
        for (Parameters entry : parameters.list("MessageAttributes", "MessageAttributes.entry")) {
            String name = entry.required("Name");
            if (attributes.put(name, attributeOf(name, entry)) != null) {
                throw AwsFault.invalid("The message attribute " + AwsFault.quote(name) + " appears twice.");
            }
        }
        String body = parameters.required("Message");
        Message plain = attributes.isEmpty() ? Message.of(body) : Message.of(body, attributes);
        Message keyed = parameters.text("MessageGroupId").map(plain::withKey).orElse(plain);
        return parameters
                .text("MessageDeduplicationId")
                .map(keyed::withDeduplicationId)
                .orElse(keyed);
    }

    private static MessageAttribute attributeOf(String name, Parameters entry) {
        String type = entry.required("Value.DataType");
        Optional<String> text = entry.text("Value.StringValue");
        Optional<String> binary = entry.text("Value.BinaryValue");
        if (text.isPresent() == binary.isPresent()) {
            throw AwsFault.invalid(
                    "The message attribute " + AwsFault.quote(name) + " needs one of StringValue and BinaryValue.");
        }
        if (text.isPresent()) {
            return MessageAttribute.of(type, text.get());
        }
        try {
            return MessageAttribute.of(type, Base64.getDecoder().decode(binary.orElseThrow()));
        } catch (IllegalArgumentException e) {
            throw AwsFault.invalid("The BinaryValue of " + AwsFault.quote(name) + " is not Base64.");
        }
    }
}
