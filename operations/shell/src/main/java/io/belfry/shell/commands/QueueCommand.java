package io.belfry.shell.commands;

import io.belfry.shell.queue.ConsoleQueues;
import org.apache.karaf.shell.api.action.lifecycle.Reference;

/** A command that changes topics or buckets. */
abstract class QueueCommand extends BelfryCommand {
    @Reference
    ConsoleQueues queues;
}
