package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Moves all replicas off a member. */
@Service
@Command(
        scope = "belfry",
        name = "shard-drain",
        description = "Moves a member's replicas of all shards but default to other members, and gives it no new ones.",
        detailedDescription = """
            The member need not run. belfry:voter-add gives it its share again.

            Example:
              belfry:shard-drain node-4""")
public final class ShardDrainCommand extends MovingCommand {
    @Argument(name = "MEMBER", required = true, description = "The member's name")
    @Completion(WordCompleter.Members.class)
    String member = "";

    @Override
    void run() throws InterruptedException {
        follow(data.admin().drain(member), movesOf(member));
        say(member + " now holds no shard but default.");
    }
}
