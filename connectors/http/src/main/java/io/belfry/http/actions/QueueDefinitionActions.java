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
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** CreateQueue, SetQueueAttributes and DeleteQueue. A queue is a consumer, and one that is made here is that of a new topic. */
record QueueDefinitionActions(TopicService topics) {
    /** As in SQS, a queue that exists is not changed. */
    CompletionStage<ActionResult> create(QueueCall call) {
        String name = call.parameters().required("QueueName");
        Map<String, String> wanted = attributesOf(name, call.parameters());
        Map<String, String> tags = call.parameters().textMap("tags", "Tag", "Key", "Value");
        String url = Names.queueUrl(call.origin(), name);
        return ifFound(topics.meta(name))
                .thenCompose(topic -> ifFound(topics.consumer(name)).thenCompose(queue -> {
                    if (queue.isPresent()) {
                        requireAsWanted(queue.get(), wanted, tags);
                        return CompletableFuture.completedStage(url);
                    }
                    if (topic.isPresent()) {
                        throw new AwsFault(
                                AwsError.QUEUE_EXISTS,
                                name
                                        + " is a topic that has no queue of its name. Subscribe to it, or choose another name.");
                    }
                    Map<String, String> all = new HashMap<>(wanted);
                    all.putAll(TagActions.adding(tags));
                    return topics.create(name, all).thenApply(made -> url);
                }))
                .thenApply(there -> reply -> reply.text("QueueUrl", there));
    }

    CompletionStage<ActionResult> set(QueueCall call) {
        String name = call.topic();
        Map<String, String> wanted = attributesOf(name, call.parameters());
        return topics.consumer(name).thenCompose(queue -> Action.silently(change(queue, changesTo(queue, wanted))));
    }

    /** A topic's own queue takes the topic with it, or that would go on taking messages. Its subscriptions are not this call's to delete. */
    CompletionStage<ActionResult> delete(QueueCall call) {
        String name = call.topic();
        return Action.silently(topics.consumer(name)
                .thenCompose(queue -> topics.meta(queue.topic()))
                .thenCompose(topic -> {
                    if (!topic.name().equals(name)) {
                        return topics.deleteConsumer(name);
                    }
                    if (topic.consumers().size() > 1) {
                        throw AwsFault.unsupported(
                                "The queue " + name
                                        + " is a topic with subscriptions. Unsubscribe them first, or delete all with DeleteTopic.");
                    }
                    return topics.delete(name);
                }));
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

    private static void requireAsWanted(ConsumerView queue, Map<String, String> wanted, Map<String, String> tags) {
        Set<String> differing = new TreeSet<>(changesTo(queue, wanted).keySet());
        if (!TagActions.tagsIn(queue.attributes()).entrySet().containsAll(tags.entrySet())) {
            differing.add(TopicAttributes.TAGS);
        }
        if (!differing.isEmpty()) {
            throw new AwsFault(
                    AwsError.QUEUE_EXISTS,
                    "The queue " + queue.name() + " exists, and differs in " + String.join(", ", differing)
                            + ". Change that with SetQueueAttributes or TagQueue.");
        }
    }

    private static <T> CompletionStage<Optional<T>> ifFound(CompletionStage<T> lookUp) {
        return lookUp.handle((found, failure) -> {
            if (failure != null && AwsFault.of(failure).problem() != AwsError.NO_SUCH_TOPIC) {
                throw new CompletionException(failure);
            }
            return Optional.ofNullable(found);
        });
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
