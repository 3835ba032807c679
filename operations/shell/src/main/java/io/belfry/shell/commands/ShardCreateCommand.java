package io.belfry.shell.commands;

import java.util.List;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Makes a shard for topics. */
@Service
@Command(
        scope = "belfry",
        name = "shard-create",
        description = "Creates a shard for topics, and returns once it has a leader.",
        detailedDescription = """
            Examples:
              belfry:shard-create orders
              belfry:shard-create --members node-3,node-4,node-5 audit""")
public final class ShardCreateCommand extends BelfryCommand {
    @Option(
            name = "--members",
            description = "Those that hold it, parted by commas. By default the three with the fewest replicas")
    String members = "";

    @Argument(name = "NAME", required = true, description = "The shard's name")
    String shard = "";

    @Override
    void run() throws InterruptedException {
        List<String> chosen = Stream.of(members.split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        outcomeOf(data.admin().createShard(shard, chosen));
        data.admin().shards().stream()
                .filter(view -> view.name().equals(shard))
                .forEach(view -> say("Created the shard " + shard + " on " + String.join(", ", view.voters()) + "."));
    }
}
