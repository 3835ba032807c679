package io.belfry.http.actions;

import static io.belfry.http.actions.Action.ADMINISTRATOR;
import static io.belfry.http.actions.Action.ANY_KEY;
import static io.belfry.http.actions.Action.CONSUMER;
import static io.belfry.http.actions.Action.PUBLISHER;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicService;
import io.belfry.http.access.Right;
import io.belfry.http.wire.ActionResult;
import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The SQS actions. */
public final class QueueActions {
    public static final String RECEIVE = "ReceiveMessage";

    private static final int MAX_PAGE = 1000;

    private final TopicService topics;
    private final Map<String, Action<QueueCall>> actions = new HashMap<>();

    public QueueActions(TopicService topics) {
        this.topics = topics;
        var settling = new ReceiptHandleActions(topics);
        add(RECEIVE, CONSUMER, call -> ReceiveAction.receive(topics, call));
        add("DeleteMessage", CONSUMER, settling::delete);
        add("DeleteMessageBatch", CONSUMER, settling::deleteBatch);
        add("ChangeMessageVisibility", CONSUMER, settling::changeVisibility);
        add("ChangeMessageVisibilityBatch", CONSUMER, settling::changeVisibilityBatch);
        var sending = new PublishActions(topics);
        add("SendMessage", PUBLISHER, sending::send);
        add("SendMessageBatch", PUBLISHER, sending::sendBatch);
        var defining = new QueueDefinitionActions(topics);
        add("CreateQueue", ADMINISTRATOR, defining::create);
        add("SetQueueAttributes", ADMINISTRATOR, defining::set);
        add("DeleteQueue", ADMINISTRATOR, defining::delete);
        var tagging = new TagActions(topics);
        add("TagQueue", ADMINISTRATOR, tagging::tagQueue);
        add("UntagQueue", ADMINISTRATOR, tagging::untagQueue);
        add("ListQueueTags", ANY_KEY, tagging::listOfQueue);
        add("GetQueueAttributes", ANY_KEY, call -> QueueAttributes.get(topics, call));
        add("GetQueueUrl", ANY_KEY, this::url);
        add("ListQueues", ANY_KEY, this::list);
        add("PurgeQueue", ADMINISTRATOR, call -> Action.silently(topics.purge(call.topic())));
    }

    public Action<QueueCall> named(String name) {
        Action<QueueCall> action = actions.get(name);
        if (action != null) {
            return action;
        }
        throw new AwsFault(
                AwsError.UNKNOWN_ACTION,
                "Belfry has no SQS action " + AwsFault.quote(name) + ". It has "
                        + String.join(", ", new TreeSet<>(actions.keySet())) + ".");
    }

    private void add(String name, Set<Right> rights, Function<QueueCall, CompletionStage<ActionResult>> effect) {
        actions.put(name, new Action<>(name, rights, effect));
    }

    private CompletionStage<ActionResult> url(QueueCall call) {
        return topics.consumer(Names.queue(call.parameters().required("QueueName")))
                .thenApply(queue -> reply -> reply.text("QueueUrl", Names.queueUrl(call.origin(), queue.name())));
    }

    private CompletionStage<ActionResult> list(QueueCall call) {
        String prefix = call.parameters().text("QueueNamePrefix").orElse("");
        int size = call.parameters().number("MaxResults", 1, MAX_PAGE).orElse(MAX_PAGE);
        String start = NamePage.start(call.parameters());
        return topics.topics().thenApply(all -> reply -> {
            NamePage page = NamePage.of(
                    all.stream().flatMap(topic -> topic.consumers().stream()).map(ConsumerView::name),
                    prefix,
                    start,
                    size);
            List<String> urls = page.names().stream()
                    .map(name -> Names.queueUrl(call.origin(), name))
                    .toList();
            if (!urls.isEmpty()) {
                reply.texts("QueueUrls", "QueueUrl", urls);
            }
            page.nextToken().ifPresent(token -> reply.text("NextToken", token));
        });
    }
}
