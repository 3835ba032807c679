package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Empties a topic. */
@Service
@Command(
        scope = "belfry",
        name = "topic-purge",
        description = "Deletes all of one consumer's messages, also those that a reader holds.",
        detailedDescription = """
                At a terminal it asks first, unless --force is given; a script is not asked.

                Example:
                  belfry:topic-purge faults""")
public final class TopicPurgeCommand extends RemovalCommand {
    @Argument(
            name = "NAME",
            required = true,
            description = "The name of a topic, for its default consumer, or of another consumer")
    @Completion(WordCompleter.Consumers.class)
    String topic = "";

    @Override
    void run() throws InterruptedException {
        confirm(() -> queues.topics()
                .consumer(topic)
                .thenApply(found -> "Empty the topic " + topic + ", which holds " + Text.messages(found.lag())));
        say("Deleted " + Text.messages(outcomeOf(queues.topics().purge(topic))) + " from the topic " + topic + ".");
    }
}
