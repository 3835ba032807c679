package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Ends a topic's bindings to a type. */
@Service
@Command(
        scope = "belfry",
        name = "topic-unbind",
        description = "Ends a topic's bindings to a type, whatever their filters. Its messages stay.",
        detailedDescription = """
                Example:
                  belfry:topic-unbind faults 'link.*'""")
public final class TopicUnbindCommand extends TopicCommand {
    @Argument(index = 1, name = "TYPE", required = true, description = "The type, as it was bound")
    @Completion(WordCompleter.Types.class)
    Object type = "";

    @Override
    void run() throws InterruptedException {
        String name = arguments().type(type);
        int ended = outcomeOf(queues.topics().unbind(topic, name));
        if (ended == 0) {
            throw new IllegalArgumentException("The topic " + topic + " is not bound to " + name + ". belfry:topics "
                    + topic + " lists its bindings.");
        }
        say("Ended " + ended + (ended == 1 ? " binding" : " bindings") + " of the topic " + topic + ".");
    }
}
