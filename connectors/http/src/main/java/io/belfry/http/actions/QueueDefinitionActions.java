package io.belfry.http.actions;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** CreateQueue, SetQueueAttributes and DeleteQueue. A queue is a consumer, and one that is made here is that of a new topic. */
record QueueDefinitionActions(TopicService topics) {
    /** As in SQS, a queue that exists is not changed. */
    CompletionStage<ActionResult> create(QueueCall call) {
        String name = call.parameters().required("QueueName");
        Map<String, String> wanted = attributesOf(name, call.parameters());
        Map<String, String> tags = TagActions.adding(call.parameters().textMap("tags", "Tag", "Key", "Value"));
        String url = Names.queueUrl(call.origin(), name);
        return topics.consumer(name)
                .<CompletionStage<?>>handle((queue, failure) -> {
                    if (failure == null) {
                        Set<String> differing = changesTo(queue, wanted).keySet();
                        if (!differing.isEmpty()) {
                            throw new AwsFault(
                                    AwsError.QUEUE_EXISTS,
                                    "The queue " + name + " exists with another " + String.join(", ", differing)
                                            + ". Use SetQueueAttributes to change it.");
                        }
                        return change(queue, tags);
                    }
                    if (AwsFault.of(failure).problem() != AwsError.NO_SUCH_TOPIC) {
                        throw new CompletionException(failure);
                    }
                    Map<String, String> all = new HashMap<>(wanted);
                    all.putAll(tags);
                    all.put(TopicAttributes.DEFAULT_CONSUMER, "true");
                    return topics.create(name, all);
                })
                .thenCompose(made -> made.thenApply(view -> reply -> reply.text("QueueUrl", url)));
    }

    CompletionStage<ActionResult> set(QueueCall call) {
        String name = call.topic();
        Map<String, String> wanted = attributesOf(name, call.parameters());
        return topics.consumer(name).thenCompose(queue -> Action.silently(change(queue, changesTo(queue, wanted))));
    }

    /** The topic goes too, unless it has other consumers, whose messages are not this call's to delete. */
    CompletionStage<ActionResult> delete(QueueCall call) {
        String name = call.topic();
        return Action.silently(topics.consumer(name)
                .thenCompose(queue -> topics.meta(queue.topic()))
                .thenCompose(
                        topic -> topic.name().equals(name) && topic.consumers().size() == 1
                                ? topics.delete(name)
                                : topics.deleteConsumer(name)));
    }

    /** Sets attributes by Belfry's names. */
    CompletionStage<?> change(ConsumerView queue, Map<String, String> changes) {
        if (changes.isEmpty()) {
            return CompletableFuture.completedFuture(queue);
        }
        return queue.name().equals(queue.topic())
                ? topics.update(queue.name(), changes)
                : topics.createConsumer(
                        queue.topic(), queue.name(), ConsumerOptions.defaults().withAttributes(changes));
    }

    private static Map<String, String> attributesOf(String name, Parameters parameters) {
        Map<String, String> given = parameters.textMap("Attributes", "Attribute", "Name", "Value");
        QueueAttributes.requireKnown(given.keySet());
        return AwsAttributes.translate(name, given);
    }

    /** Leaves out what is so already, which lets a subscription be told what it has from its topic. */
    private static Map<String, String> changesTo(ConsumerView queue, Map<String, String> wanted) {
        Map<String, String> present = new HashMap<>(QueueAttributes.DEFAULTS);
        present.putAll(queue.attributes());
        Map<String, String> changes = new TreeMap<>(wanted);
        changes.entrySet().removeIf(each -> each.getValue().equals(present.getOrDefault(each.getKey(), "")));
        return changes;
    }
}
