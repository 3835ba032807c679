package io.belfry.shell.commands;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Deletes an empty shard. */
@Service
@Command(
        scope = "belfry",
        name = "shard-delete",
        description = "Deletes a shard that has no topic.",
        detailedDescription = """
            Example:
              belfry:shard-delete orders""")
public final class ShardDeleteCommand extends BelfryCommand {
    @Argument(name = "NAME", required = true, description = "The shard's name")
    @Completion(WordCompleter.Shards.class)
    String shard = "";

    @Override
    void run() throws InterruptedException {
        if (!outcomeOf(data.admin().deleteShard(shard))) {
            throw new IllegalArgumentException("There is no shard " + shard + ". belfry:shards lists them.");
        }
        say("Deleted the shard " + shard + ".");
    }
}
