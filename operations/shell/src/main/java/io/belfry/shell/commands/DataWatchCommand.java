package io.belfry.shell.commands;

import io.belfry.api.Selectors;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataSubscriptionBuilder;
import io.belfry.model.internal.GroupNames;
import io.belfry.model.internal.Words;
import java.io.IOException;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Subscribes a file to data changes. */
@Service
@Command(
        scope = "belfry",
        name = "data-watch",
        description = "Appends data changes to a file, one JSON line each, until belfry:unsubscribe.",
        detailedDescription = """
                It prints the subscription's id once it is in force. A * in PATH is any one step. Under the default \
                policy it hears only while this member leads the shard.

                Examples:
                  belfry:data-watch --out topology.jsonl --policy all operational /topology
                  belfry:data-watch --out work.jsonl --group work --policy by-key --scope one config '/switches/*'""")
public final class DataWatchCommand extends PathCommand {
    @Option(name = "--out", required = true, description = "The file or named pipe, on this member's machine")
    @Completion(FileCompleter.class)
    String out = "";

    @Option(name = "--scope", description = "base, one or subtree")
    @Completion(
            value = StringsCompleter.class,
            values = {"base", "one", "subtree"})
    String scope = "subtree";

    @Option(name = "--group", description = "The group to join. By default it is a group of its own")
    @Completion(WordCompleter.Groups.class)
    @Nullable
    String group;

    @Option(
            name = "--policy",
            description =
                    "leader, all, local, singleton, exclusive, one, round-robin, least-loaded, by-key, by-key:/pointer"
                            + " or owner:/pointer")
    @Completion(
            value = StringsCompleter.class,
            values = {
                "leader",
                "all",
                "local",
                "singleton",
                "exclusive",
                "one",
                "round-robin",
                "least-loaded",
                "by-key",
                "owner:/"
            })
    String policy = "leader";

    @Option(
            name = "--capacity",
            description = "How many events are queued before commits are merged. By default, the broker's setting")
    @Nullable
    String capacity;

    @Override
    void run() throws IOException, InterruptedException {
        DataSubscriptionBuilder builder = data.broker()
                .watch(store(), pattern())
                .scope(Words.parse(DataChangeScope.class, "--scope", scope))
                .selector(Selectors.parse(policy))
                .group(group == null ? GroupNames.unique("console") : group);
        if (capacity != null) {
            builder = builder.capacity(Words.positive("--capacity", capacity));
        }
        System.out.println(data.watch(builder, arguments().path(out), notes()::println));
    }
}
