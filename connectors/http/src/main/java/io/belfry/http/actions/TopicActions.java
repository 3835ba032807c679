package io.belfry.http.actions;

import static io.belfry.http.actions.Action.ADMINISTRATOR;
import static io.belfry.http.actions.Action.ANY_KEY;
import static io.belfry.http.actions.Action.PUBLISHER;

import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.http.access.Right;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The SNS actions, which have only the Query protocol. */
public final class TopicActions {
    private static final int PAGE = 100;

    private final TopicService topics;
    private final Map<String, Action<Parameters>> actions = new HashMap<>();

    public TopicActions(TopicService topics) {
        this.topics = topics;
        var publishing = new PublishActions(topics);
        add("Publish", PUBLISHER, publishing::publish);
        add("PublishBatch", PUBLISHER, publishing::publishBatch);
        var subscribing = new SubscriptionActions(topics);
        add("Subscribe", ADMINISTRATOR, subscribing::subscribe);
        add("Unsubscribe", ADMINISTRATOR, subscribing::unsubscribe);
        add("ListSubscriptionsByTopic", ADMINISTRATOR, subscribing::list);
        var tagging = new TagActions(topics);
        add("TagResource", ADMINISTRATOR, tagging::tagTopic);
        add("UntagResource", ADMINISTRATOR, tagging::untagTopic);
        add("ListTagsForResource", ANY_KEY, tagging::listOfTopic);
        add("ListTopics", ANY_KEY, this::list);
        add("CreateTopic", ADMINISTRATOR, this::create);
        add("GetTopicAttributes", ADMINISTRATOR, this::attributes);
        add("SetTopicAttributes", ADMINISTRATOR, this::set);
        add("DeleteTopic", ADMINISTRATOR, parameters -> Action.silently(topics.delete(topicOf(parameters))));
    }

    public Action<Parameters> named(String name) {
        Action<Parameters> action = actions.get(name);
        if (action == null) {
            throw new AwsFault(
                    AwsError.UNKNOWN_ACTION,
                    "Belfry has no SNS action " + AwsFault.quote(name) + ". It has "
                            + String.join(", ", new TreeSet<>(actions.keySet())) + ".");
        }
        return action;
    }

    private void add(String name, Set<Right> rights, Function<Parameters, CompletionStage<ActionResult>> effect) {
        actions.put(name, new Action<>(name, rights, effect));
    }

    private CompletionStage<ActionResult> create(Parameters parameters) {
        String name = parameters.required("Name");
        Map<String, String> given = parameters.textMap("Attributes", "Attributes.entry", "key", "value");
        parameters.text("DataProtectionPolicy").ifPresent(policy -> given.put("DataProtectionPolicy", policy));
        TagActions.ofTopic(parameters).forEach((attribute, tags) -> AwsAttributes.put(given, attribute, tags));
        return topics.create(name, AwsAttributes.translate(name, given))
                .thenApply(topic -> reply -> reply.text("TopicArn", Names.topicArn(topic.name())));
    }

    private CompletionStage<ActionResult> set(Parameters parameters) {
        Map<String, String> change = Map.of(
                parameters.required("AttributeName"),
                parameters.text("AttributeValue").orElse(""));
        String topic = topicOf(parameters);
        return Action.silently(topics.update(topic, AwsAttributes.translate(topic, change)));
    }

    private CompletionStage<ActionResult> attributes(Parameters parameters) {
        return topics.meta(topicOf(parameters)).thenApply(topic -> {
            Map<String, String> all = new TreeMap<>(topic.attributes());
            all.put("TopicArn", Names.topicArn(topic.name()));
            all.put("Name", topic.name());
            all.put("Owner", Names.ACCOUNT);
            all.put("Policy", AwsAttributes.NO_POLICY);
            if (Names.isFifo(topic.name())) {
                all.put("FifoTopic", "true");
            }
            return reply -> reply.members("Attributes", "entry", all.keySet(), name -> entry -> {
                entry.text("key", name);
                entry.text("value", all.getOrDefault(name, ""));
            });
        });
    }

    private CompletionStage<ActionResult> list(Parameters parameters) {
        String start = NamePage.start(parameters);
        return topics.topics().thenApply(all -> reply -> {
            NamePage page = NamePage.of(all.stream().map(TopicView::name), "", start, PAGE);
            List<String> arns = page.names().stream().map(Names::topicArn).toList();
            reply.members("Topics", "member", arns, arn -> member -> member.text("TopicArn", arn));
            page.nextToken().ifPresent(token -> reply.text("NextToken", token));
        });
    }

    static String topicOf(Parameters parameters) {
        return Names.ofTopicArn(parameters.required("TopicArn"));
    }
}
