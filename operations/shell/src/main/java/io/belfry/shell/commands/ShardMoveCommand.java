package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Moves one replica of a shard. */
@Service
@Command(
        scope = "belfry",
        name = "shard-move",
        description = "Moves a shard's replica to another member while it is in use, and returns once that is done.",
        detailedDescription = """
            The move goes on after Ctrl-C, and after any member's restart. To call it off, move the replica back.

            Example:
              belfry:shard-move orders node-1 node-4""")
public final class ShardMoveCommand extends MovingCommand {
    @Argument(index = 0, name = "NAME", required = true, description = "The shard's name")
    @Completion(WordCompleter.Shards.class)
    String shard = "";

    @Argument(index = 1, name = "FROM", required = true, description = "The member that gives its replica up")
    @Completion(WordCompleter.Members.class)
    String from = "";

    @Argument(index = 2, name = "TO", required = true, description = "The member that gets one")
    @Completion(WordCompleter.Members.class)
    String to = "";

    @Override
    void run() throws InterruptedException {
        follow(data.admin().moveReplica(shard, from, to), view -> view.name().equals(shard));
        say("Moved the replica of " + shard + " from " + from + " to " + to + ".");
    }
}
