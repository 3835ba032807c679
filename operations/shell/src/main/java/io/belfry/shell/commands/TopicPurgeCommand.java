package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Empties a topic. */
@Service
@Command(
        scope = "belfry",
        name = "topic-purge",
        description = "Deletes all of a topic's messages, also those that a consumer holds.",
        detailedDescription = """
                At a terminal it asks first, unless --force is given; a script is not asked.

                Example:
                  belfry:topic-purge faults""")
public final class TopicPurgeCommand extends TopicRemovalCommand {
    @Override
    void run() throws InterruptedException {
        confirm("Empty");
        say("Deleted " + Text.messages(outcomeOf(queues.topics().purge(topic))) + " from the topic " + topic + ".");
    }
}
