package io.belfry.shell.commands;

import io.belfry.api.queue.TopicView;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Text;
import io.belfry.shell.queue.QueueJson;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the topics. */
@Service
@Command(
        scope = "belfry",
        name = "topics",
        description = "Lists the topics with their backlog, their pushers and their problems.",
        detailedDescription = """
                With a name, or as JSON, it also shows attributes, bindings and every total.

                Examples:
                  belfry:topics
                  belfry:topics faults
                  belfry:topics --json""")
public final class TopicsCommand extends BacklogReportCommand {
    @Argument(name = "NAME", description = "Only this topic, in full")
    @Completion(WordCompleter.Topics.class)
    @Nullable
    String name;

    @Override
    void run() throws InterruptedException {
        List<TopicView> topics = name == null
                ? answerOf(queues.topics().topics())
                : List.of(answerOf(queues.topics().meta(name)));
        var table = table(topics)
                .text("Topic", TopicView::name)
                .figure("Visible", known(TopicView::visible))
                .figure("Leased", known(TopicView::leased))
                .figure("Bytes", known(TopicView::bytes))
                .figure("Oldest", known(topic -> age(topic.oldestAge(), topic.visible() + topic.leased())))
                .figure("Dropped", known(TopicView::dropped))
                .text("Pusher", topic -> topic.pusher().map(TopicView.Pusher::state));
        if (topics.stream().anyMatch(topic -> !topic.shards().equals(List.of("default")))) {
            table.text("Shards", TopicView::shards);
        }
        print(table, topic -> QueueJson.of(topic, shown(topic.attributes())));
        remarkOnUnavailable(topics);
        for (TopicView topic : topics) {
            if (name != null) {
                describe(topic);
            }
            topic.pusher()
                    .flatMap(TopicView.Pusher::lastError)
                    .ifPresent(error -> remark("Last push error of " + topic.name() + ": " + error));
            topic.problems().forEach(problem -> remark("Problem of " + topic.name() + ": " + problem));
        }
    }

    private static Function<TopicView, Object> known(Function<TopicView, Object> figure) {
        return topic -> topic.isAvailable() ? figure.apply(topic) : "?";
    }

    private void describe(TopicView topic) {
        String reasons = new TreeMap<>(topic.droppedByReason())
                .entrySet().stream()
                        .filter(reason -> reason.getValue() > 0)
                        .map(reason -> reason.getKey() + " " + Text.number(reason.getValue()))
                        .collect(Collectors.joining(", "));
        remark("Since " + topic.created() + ": pushed " + Text.number(topic.pushed())
                + ", deleted " + Text.number(topic.deleted())
                + ", expired " + Text.number(topic.expired())
                + ", dropped " + Text.number(topic.dropped()) + (reasons.isEmpty() ? "" : " (" + reasons + ")")
                + ", dead-lettered " + Text.number(topic.deadLettered())
                + ", rejected " + Text.number(topic.rejected()));
        remark("Consumers: "
                + (topic.consumers().isEmpty()
                        ? "none"
                        : topic.consumers().stream()
                                .map(consumer -> consumer.name() + " (lag " + Text.number(consumer.lag()) + ")")
                                .collect(Collectors.joining(", "))));
        remark("Attributes:");
        shown(topic.attributes()).forEach((key, value) -> remark("  " + key + " = " + value));
        remark(topic.bindings().isEmpty() ? "Bindings to notifications: none" : "Bindings to notifications:");
        for (TopicView.Binding binding : topic.bindings()) {
            String filter = CompiledFilter.toJson(binding.filter());
            remark("  " + binding.type() + (filter.equals("{}") ? "" : " where " + filter));
        }
    }
}
