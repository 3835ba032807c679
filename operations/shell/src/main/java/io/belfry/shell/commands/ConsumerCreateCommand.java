package io.belfry.shell.commands;

import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Text;
import java.io.IOException;
import java.util.Map;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Creates a consumer, or changes its attributes. */
@Service
@Command(
        scope = "belfry",
        name = "consumer-create",
        description = "Creates a named consumer of a topic or, if it exists, sets the given attributes.",
        detailedDescription = """
        To SQS clients it is a queue of its name. One that exists stays where it is. Examples:
          belfry:consumer-create faults audit
          belfry:consumer-create --from start --filter '{"payload":{"severity":"major"}}' faults pager
          belfry:consumer-create --push-endpoint https://alerts.example/in faults hook""")
public final class ConsumerCreateCommand extends AttributesCommand {
    @Option(
            name = "--from",
            description = "Where it starts: start, end, or a time such as 2027-01-31T08:00:00Z. By default, end")
    @Completion(
            value = StringsCompleter.class,
            values = {"start", "end"})
    @Nullable
    String from;

    @Option(name = "--filter", description = "A filter, as JSON in single quotes or @file")
    @Nullable
    Object filter;

    @Argument(index = 0, name = "TOPIC", required = true, description = "The topic's name")
    @Completion(WordCompleter.Topics.class)
    String topic = "";

    @Argument(
            index = 1,
            name = "NAME",
            required = true,
            description = "The consumer's name, which no topic and no other consumer has")
    String name = "";

    @Override
    void run() throws IOException, InterruptedException {
        Map<String, String> given = givenAttributes();
        add(
                given,
                TopicAttributes.FILTER,
                filter == null ? null : CompiledFilter.toJson(arguments().filter(filter)));
        ConsumerOptions options = ConsumerOptions.defaults()
                .withAttributes(given)
                .withStart(from == null ? StartPoint.end() : StartPoint.parse(from));
        boolean existed = finds(queues.topics().consumer(name));
        ConsumerView made = outcomeOf(queues.topics().createConsumer(topic, name, options));
        if (!existed) {
            say("Created the consumer " + name + " of the topic " + topic + ", with " + Text.messages(made.lag())
                    + " to read.");
        } else {
            say((given.isEmpty() ? "The consumer " + name + " exists already." : "Updated the consumer " + name + ".")
                    + (from == null ? "" : " It has not moved; belfry:consumer-seek does that."));
        }
    }
}
