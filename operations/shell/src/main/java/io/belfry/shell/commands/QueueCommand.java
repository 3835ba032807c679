package io.belfry.shell.commands;

import io.belfry.shell.output.Text;
import io.belfry.shell.queue.ConsoleQueues;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.apache.karaf.shell.api.action.lifecycle.Reference;

/** A command that changes topics or buckets. */
abstract class QueueCommand extends BelfryCommand {
    @Reference
    ConsoleQueues queues;

    static <T> T outcomeOf(CompletionStage<T> change) throws InterruptedException, ExecutionException {
        try {
            return change.toCompletableFuture().get();
        } catch (InterruptedException e) {
            throw new InterruptedException("Interrupted, so the outcome is unknown.");
        }
    }

    static void say(String sentence) {
        System.out.println(Text.inert(sentence));
    }
}
