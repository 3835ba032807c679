package io.belfry.shell.commands;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicView;
import io.belfry.shell.queue.QueueJson;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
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
        Set<String> unknown = topics.stream()
                .filter(each -> !each.isAvailable())
                .map(TopicView::name)
                .collect(Collectors.toSet());
        UnaryOperator<Function<ConsumerView, Object>> known =
                figure -> consumer -> unknown.contains(consumer.topic()) ? "?" : figure.apply(consumer);
        var table = table(consumers)
                .text("Consumer", ConsumerView::name)
                .text("Topic", ConsumerView::topic)
                .figure("Visible", known.apply(ConsumerView::visible))
                .figure("Leased", known.apply(ConsumerView::leased))
                .figure("Bytes", known.apply(ConsumerView::bytes))
                .figure("Oldest", known.apply(consumer -> age(consumer.oldestAge(), consumer.lag())))
                .figure("Lost", known.apply(consumer -> consumer.dropped() + consumer.expired()))
                .text("Pusher", consumer -> consumer.pusher().map(TopicView.Pusher::state));
        print(
                table,
                consumer -> QueueJson.of(consumer, shown(consumer.attributes()), !unknown.contains(consumer.topic())));
        remarkOnUnavailable(topics);
        for (ConsumerView consumer : consumers) {
            consumer.pusher()
                    .flatMap(TopicView.Pusher::lastError)
                    .ifPresent(error -> remark("Last push error of " + consumer.name() + ": " + error));
        }
    }
}
