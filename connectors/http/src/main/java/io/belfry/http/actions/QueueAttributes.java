package io.belfry.http.actions;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;

/** Answers GetQueueAttributes, by describing a topic with SQS's attribute names. */
final class QueueAttributes {
    /** SQS's names. Asking for one that a queue does not have is no error. */
    private static final Set<String> KNOWN = Set.of(
            "All",
            "ApproximateNumberOfMessages",
            "ApproximateNumberOfMessagesDelayed",
            "ApproximateNumberOfMessagesNotVisible",
            "ContentBasedDeduplication",
            "CreatedTimestamp",
            "DeduplicationScope",
            "DelaySeconds",
            "FifoQueue",
            "FifoThroughputLimit",
            "KmsDataKeyReusePeriodSeconds",
            "KmsMasterKeyId",
            "LastModifiedTimestamp",
            "MaximumMessageSize",
            "MessageRetentionPeriod",
            "Policy",
            "QueueArn",
            "ReceiveMessageWaitTimeSeconds",
            "RedriveAllowPolicy",
            "RedrivePolicy",
            "SqsManagedSseEnabled",
            "VisibilityTimeout");

    private QueueAttributes() {}

    static CompletionStage<ActionResult> get(TopicService topics, QueueCall call) {
        List<String> names = call.parameters().texts("AttributeNames", "AttributeName");
        for (String name : names) {
            if (!KNOWN.contains(name)) {
                throw new AwsFault(
                        AwsError.INVALID_ATTRIBUTE_NAME, "SQS has no attribute " + AwsFault.quote(name) + ".");
            }
        }
        return topics.meta(call.topic()).thenApply(topic -> {
            Map<String, String> wanted = all(topic);
            if (!names.contains("All")) {
                wanted.keySet().retainAll(names);
            }
            return wanted.isEmpty() ? ActionResult.NONE : reply -> reply.textMap("Attributes", "Attribute", wanted);
        });
    }

    private static Map<String, String> all(TopicView topic) {
        Map<String, String> all = new TreeMap<>();
        all.put("ApproximateNumberOfMessages", Long.toString(topic.visible()));
        all.put("ApproximateNumberOfMessagesNotVisible", Long.toString(topic.leased()));
        all.put("ApproximateNumberOfMessagesDelayed", "0");
        all.put("CreatedTimestamp", Long.toString(topic.created().getEpochSecond()));
        all.put("DelaySeconds", "0");
        all.put("MaximumMessageSize", Integer.toString(topic.maxEntrySize()));
        all.put("MessageRetentionPeriod", Long.toString(topic.retentionPeriod().toSeconds()));
        all.put("QueueArn", Names.queueArn(topic.name()));
        all.put("ReceiveMessageWaitTimeSeconds", "0");
        all.put("VisibilityTimeout", Long.toString(topic.visibilityTimeout().toSeconds()));
        String deadLetters = topic.attributes().getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, "");
        String receives = topic.attributes().get(TopicAttributes.MAX_RECEIVE_COUNT);
        if (!deadLetters.isEmpty() && receives != null) {
            Map<String, Object> policy = new TreeMap<>(Map.of(
                    "deadLetterTargetArn", Names.queueArn(deadLetters), "maxReceiveCount", Integer.valueOf(receives)));
            all.put("RedrivePolicy", Json.write(policy));
        }
        return all;
    }
}
