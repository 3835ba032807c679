package io.belfry.shell.commands;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.QueueException;
import io.belfry.model.internal.Text;
import java.util.concurrent.CompletableFuture;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Deletes a topic. */
@Service
@Command(
        scope = "belfry",
        name = "topic-delete",
        description = "Deletes a topic with its messages, consumers and bindings.",
        detailedDescription = """
                At a terminal it asks first; a script is not asked. With --force it never asks, and a missing topic is \
                no error.

                Example:
                  belfry:topic-delete faults""")
public final class TopicDeleteCommand extends RemovalCommand {
    @Argument(name = "NAME", required = true, description = "The topic's name")
    @Completion(WordCompleter.Topics.class)
    String topic = "";

    @Override
    void run() throws InterruptedException {
        confirm(() -> queues.topics()
                .meta(topic)
                .thenApply(found -> "Delete the topic " + topic + ", which holds "
                        + Text.messages(found.consumers().stream()
                                .mapToLong(ConsumerView::lag)
                                .max()
                                .orElse(0))
                        + (found.consumers().size() > 1
                                ? " for the slowest of its " + found.consumers().size() + " consumers"
                                : ""))
                .exceptionallyCompose(failure -> isUnavailable(failure)
                        ? CompletableFuture.completedStage(
                                "Delete the topic " + topic + ", whose shard does not say what it holds")
                        : CompletableFuture.failedStage(failure)));
        if (outcomeOf(queues.topics().delete(topic))) {
            say("Deleted the topic " + topic + ".");
        } else if (force) {
            say("There is no topic " + topic + ".");
        } else {
            throw new IllegalArgumentException("There is no topic " + topic + ". belfry:topics lists them.");
        }
    }

    private static boolean isUnavailable(Throwable failure) {
        return failure.getCause() instanceof QueueException refusal
                && refusal.reason() == QueueException.Reason.UNAVAILABLE;
    }
}
