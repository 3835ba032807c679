package io.belfry.shell.commands;

import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Has notifications appended to a topic. */
@Service
@Command(
        scope = "belfry",
        name = "topic-bind",
        description = "Has every member's notifications of a type appended to a topic.",
        detailedDescription = """
                It returns once every reachable member has the binding, which lasts until belfry:topic-unbind.

                Examples:
                  belfry:topic-bind faults link.down
                  belfry:topic-bind --filter '{"payload":{"switchId":"openflow:"}}' faults 'link.*'""")
public final class TopicBindCommand extends TopicCommand {
    @Option(name = "--filter", description = "A filter, as JSON in single quotes or @file")
    @Nullable
    Object filter;

    @Argument(
            index = 1,
            name = "TYPE",
            required = true,
            description = "A type's name, or a prefix ending in * in single quotes")
    @Completion(WordCompleter.Types.class)
    Object type = "";

    @Override
    void run() throws IOException, InterruptedException {
        String name = arguments().type(type);
        outcomeOf(queues.topics().bind(topic, name, arguments().filter(filter)));
        say("Bound the topic " + topic + " to " + name + ".");
    }
}
