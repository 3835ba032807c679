package io.belfry.shell.commands;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.shell.queue.QueueJson;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the consumers. */
@Service
@Command(
        scope = "belfry",
        name = "consumers",
        description = "Lists the topics' consumers with their lag.",
        detailedDescription = """
        As JSON it also shows their attributes and every total. Examples:
          belfry:consumers
          belfry:consumers --json faults""")
public final class ConsumersCommand extends BacklogReportCommand {
    @Argument(name = "TOPIC", description = "Only this topic's")
    @Completion(WordCompleter.Topics.class)
    @Nullable
    String topic;

    @Override
    void run() throws InterruptedException {
        List<TopicView> topics = topic == null
                ? answerOf(queues.topics().topics())
                : List.of(answerOf(queues.topics().meta(topic)));
        List<ConsumerView> consumers =
                topics.stream().flatMap(each -> each.consumers().stream()).toList();
        var table = table(consumers)
                .text("Consumer", ConsumerView::name)
                .text("Topic", ConsumerView::topic)
                .figure("Visible", ConsumerView::visible)
                .figure("Leased", ConsumerView::leased)
                .figure("Bytes", ConsumerView::bytes)
                .figure("Oldest", consumer -> age(consumer.oldestAge(), consumer.lag()))
                .figure("Lost", consumer -> consumer.dropped() + consumer.expired())
                .text("Pusher", consumer -> consumer.pusher().map(TopicView.Pusher::state));
        print(table, consumer -> QueueJson.of(consumer, shown(consumer.attributes())));
        for (ConsumerView consumer : consumers) {
            consumer.pusher()
                    .flatMap(TopicView.Pusher::lastError)
                    .ifPresent(error -> remark("Last push error of " + consumer.name() + ": " + error));
        }
    }
}
