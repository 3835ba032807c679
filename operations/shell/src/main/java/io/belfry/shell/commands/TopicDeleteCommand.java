package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Deletes a topic. */
@Service
@Command(
        scope = "belfry",
        name = "topic-delete",
        description = "Deletes a topic with its messages and bindings.",
        detailedDescription = """
                At a terminal it asks first; a script is not asked. With --force it never asks, and a missing topic is \
                no error.

                Example:
                  belfry:topic-delete faults""")
public final class TopicDeleteCommand extends TopicRemovalCommand {
    @Override
    void run() throws InterruptedException {
        confirm("Delete");
        if (outcomeOf(queues.topics().delete(topic))) {
            say("Deleted the topic " + topic + ".");
        } else if (force) {
            say("There is no topic " + topic + ".");
        } else {
            throw new IllegalArgumentException("There is no topic " + topic + ". belfry:topics lists them.");
        }
    }
}
