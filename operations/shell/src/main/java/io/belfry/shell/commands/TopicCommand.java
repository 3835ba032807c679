package io.belfry.shell.commands;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicView;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command that changes one topic. */
abstract class TopicCommand extends QueueCommand {
    @Argument(index = 0, name = "NAME", required = true, description = "The topic's name")
    @Completion(TopicCompleter.class)
    String topic = "";

    final Optional<TopicView> find() throws InterruptedException, ExecutionException {
        try {
            return Optional.of(queues.topics().meta(topic).toCompletableFuture().get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof QueueException refusal
                    && refusal.reason() == QueueException.Reason.NO_SUCH_TOPIC) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
