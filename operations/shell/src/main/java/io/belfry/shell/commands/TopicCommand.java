package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;

/** A command that changes one topic. */
abstract class TopicCommand extends BelfryCommand {
    @Argument(index = 0, name = "NAME", required = true, description = "The topic's name")
    @Completion(WordCompleter.Topics.class)
    String topic = "";
}
