package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Deletes a consumer. */
@Service
@Command(
        scope = "belfry",
        name = "consumer-delete",
        description = "Deletes a consumer with the messages that it has yet to take.",
        detailedDescription = """
        At a terminal it asks first; a script is not asked. With --force it never asks, and a missing consumer is \
        no error. Example:
          belfry:consumer-delete audit""")
public final class ConsumerDeleteCommand extends RemovalCommand {
    @Argument(name = "NAME", required = true, description = "The consumer's name")
    @Completion(WordCompleter.Consumers.class)
    String name = "";

    @Override
    void run() throws InterruptedException {
        confirm(() -> queues.topics()
                .consumer(name)
                .thenApply(found ->
                        "Delete the consumer " + name + ", which has yet to take " + Text.messages(found.lag())));
        if (outcomeOf(queues.topics().deleteConsumer(name))) {
            say("Deleted the consumer " + name + ".");
        } else if (force) {
            say("There is no consumer " + name + ".");
        } else {
            throw new IllegalArgumentException("There is no consumer " + name + ". belfry:consumers lists them.");
        }
    }
}
