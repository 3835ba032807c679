package io.belfry.http.actions;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.model.internal.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Answers GetQueueAttributes, by describing a consumer with SQS's attribute names. */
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

    /** What a consumer's view leaves out unless it is set. */
    static final Map<String, String> DEFAULTS = Map.of(
            TopicAttributes.DELAY,
            "0",
            TopicAttributes.RECEIVE_WAIT,
            "0",
            TopicAttributes.CONTENT_DEDUPLICATION,
            "false");

    private QueueAttributes() {}

    static void requireKnown(Collection<String> names) {
        for (String name : names) {
            if (!KNOWN.contains(name)) {
                throw new AwsFault(
                        AwsError.INVALID_ATTRIBUTE_NAME, "SQS has no attribute " + AwsFault.quote(name) + ".");
            }
        }
    }

    static CompletionStage<ActionResult> get(TopicService topics, QueueCall call) {
        List<String> names = call.parameters().texts("AttributeNames", "AttributeName");
        requireKnown(names);
        return topics.consumer(call.topic()).thenApply(queue -> {
            Map<String, String> wanted = all(queue);
            if (!names.contains("All")) {
                wanted.keySet().retainAll(names);
            }
            return wanted.isEmpty()
                    ? ActionResult.NONE
                    : reply -> reply.textMap("Attributes", "Attribute", "Name", wanted);
        });
    }

    private static Map<String, String> all(ConsumerView queue) {
        Map<String, String> all = new TreeMap<>();
        all.put("ApproximateNumberOfMessages", Long.toString(queue.visible()));
        all.put("ApproximateNumberOfMessagesNotVisible", Long.toString(queue.leased() - queue.delayed()));
        all.put("ApproximateNumberOfMessagesDelayed", Long.toString(queue.delayed()));
        all.put("CreatedTimestamp", Long.toString(queue.created().getEpochSecond()));
        DEFAULTS.forEach((name, fallback) -> all.put(name, queue.attributes().getOrDefault(name, fallback)));
        if (Names.isFifo(queue.name())) {
            all.putAll(Map.of("FifoQueue", "true", "DeduplicationScope", "queue", "FifoThroughputLimit", "perQueue"));
        } else {
            all.remove(TopicAttributes.CONTENT_DEDUPLICATION);
        }
        Stream.of(TopicAttributes.MAX_ENTRY_SIZE, TopicAttributes.RETENTION_PERIOD, TopicAttributes.VISIBILITY_TIMEOUT)
                .forEach(name -> all.put(name, queue.attributes().getOrDefault(name, "")));
        all.put("QueueArn", Names.queueArn(queue.name()));
        all.put("SqsManagedSseEnabled", "false");

        String deadLetters = queue.attributes().getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, "");
        String receives = queue.attributes().get(TopicAttributes.MAX_RECEIVE_COUNT);
        if (!deadLetters.isEmpty() && receives != null) {
            Map<String, Object> policy = new TreeMap<>(Map.of(
                    "deadLetterTargetArn", Names.queueArn(deadLetters), "maxReceiveCount", Integer.valueOf(receives)));
            all.put("RedrivePolicy", Json.write(policy));
        }
        return all;
    }
}
