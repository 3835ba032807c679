package io.belfry.http.actions;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.Parameters;
import io.belfry.model.internal.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The tags of queues and topics. A topic shares them with its default consumer. */
record TagActions(TopicService topics) {
    /** The change of attributes that sets some tags. */
    static Map<String, String> adding(Map<String, ? extends @Nullable String> tags) {
        return tags.isEmpty() ? Map.of() : Map.of(TopicAttributes.TAGS, Json.write(tags));
    }

    static Map<String, String> ofTopic(Parameters parameters) {
        return adding(parameters.textMap("Tags", "Tags.member", "Key", "Value"));
    }

    CompletionStage<ActionResult> tagQueue(QueueCall call) {
        return changeQueue(call, adding(call.parameters().textMap("Tags", "Tag", "Key", "Value")));
    }

    CompletionStage<ActionResult> untagQueue(QueueCall call) {
        return changeQueue(call, removing(call.parameters().texts("TagKeys", "TagKey")));
    }

    CompletionStage<ActionResult> listOfQueue(QueueCall call) {
        return topics.consumer(call.topic())
                .thenApply(queue -> tagsIn(queue.attributes()))
                .thenApply(tags ->
                        tags.isEmpty() ? ActionResult.NONE : reply -> reply.textMap("Tags", "Tag", "Key", tags));
    }

    CompletionStage<ActionResult> tagTopic(Parameters parameters) {
        return Action.silently(topics.update(topicOf(parameters), ofTopic(parameters)));
    }

    CompletionStage<ActionResult> untagTopic(Parameters parameters) {
        return Action.silently(
                topics.update(topicOf(parameters), removing(parameters.texts("TagKeys", "TagKeys.member"))));
    }

    CompletionStage<ActionResult> listOfTopic(Parameters parameters) {
        return topics.meta(topicOf(parameters))
                .thenApply(topic -> reply -> reply.members(
                        "Tags", "member", tagsIn(topic.attributes()).entrySet(), tag -> member -> {
                            member.text("Key", tag.getKey());
                            member.text("Value", tag.getValue());
                        }));
    }

    private CompletionStage<ActionResult> changeQueue(QueueCall call, Map<String, String> changes) {
        return topics.consumer(call.topic())
                .thenCompose(queue -> Action.silently(new QueueDefinitionActions(topics).change(queue, changes)));
    }

    private static Map<String, String> removing(List<String> names) {
        Map<String, @Nullable String> none = new HashMap<>();
        names.forEach(name -> none.put(name, null));
        return adding(none);
    }

    static Map<String, String> tagsIn(Map<String, String> attributes) {
        Map<String, String> tags = new TreeMap<>();
        if (Json.parse(attributes.getOrDefault(TopicAttributes.TAGS, "{}")) instanceof Map<?, ?> members) {
            members.forEach((name, value) -> tags.put(String.valueOf(name), String.valueOf(value)));
        }
        return tags;
    }

    private static String topicOf(Parameters parameters) {
        return Names.ofTopicArn(parameters.required("ResourceArn"));
    }
}
