package io.belfry.shell.commands;

import io.belfry.api.JsonNotification;
import io.belfry.api.Overflow;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.model.internal.Words;
import io.belfry.shell.input.CommandArguments;
import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Subscribes a file. */
@Service
@Command(
        scope = "belfry",
        name = "subscribe",
        description = "Appends events to a file, one JSON line each, until belfry:unsubscribe.",
        detailedDescription = """
                It prints the subscription's id once the cluster knows it. The subscription outlives this login.

                Examples:
                  belfry:subscribe --out audit.jsonl --policy all '*'
                  belfry:subscribe --out repair.jsonl --group repair --policy by-key:/switchId link.down
                  belfry:subscribe --out of.jsonl --filter '{"payload":{"switchId":"openflow:"}}' 'link.*'""")
public final class SubscribeCommand extends ListenCommand {
    @Option(name = "--out", required = true, description = "The file or named pipe, on this member's machine")
    @Completion(FileCompleter.class)
    String out = "";

    @Option(name = "--group", description = "The group to join. By default it is a group of its own")
    @Completion(WordCompleter.Groups.class)
    @Nullable
    String group;

    @Option(
            name = "--policy",
            description =
                    "local, all, one, round-robin, least-loaded, singleton, exclusive, by-key:/pointer or owner:/pointer")
    @Completion(
            value = StringsCompleter.class,
            values = {
                "local",
                "all",
                "one",
                "round-robin",
                "least-loaded",
                "singleton",
                "exclusive",
                "by-key:/",
                "owner:/"
            })
    @Nullable
    String policy;

    @Option(
            name = "--durable",
            description =
                    "Keep the group's events in a topic, also while it has no instance. It needs --group. The policy is singleton unless it is given")
    boolean durable;

    @Option(name = "--overflow", description = "When the queue is full: wait, drop-oldest or drop-newest")
    @Completion(
            value = StringsCompleter.class,
            values = {"wait", "drop-oldest", "drop-newest"})
    String overflow = "wait";

    @Option(name = "--capacity", description = "How many events the queue holds. By default, the broker's setting")
    @Nullable
    String capacity;

    @Option(name = "--latest", description = "Keep only the newest waiting event of each key, at this JSON Pointer")
    @Nullable
    String latest;

    @Argument(name = "TYPE", required = true, description = "A type's name, or a prefix ending in * in single quotes")
    @Completion(WordCompleter.Types.class)
    Object type = "";

    @Override
    void run() throws IOException, InterruptedException {
        CommandArguments arguments = arguments();
        SubscriptionBuilder<JsonNotification> builder = subscriptions
                .builder("console", arguments.type(type))
                .filter(arguments.filter(filter))
                .overflow(Words.parse(Overflow.class, "--overflow", overflow));
        if (policy != null) {
            builder = builder.selector(Selectors.parse(policy));
        }
        if (durable && group == null) {
            throw new IllegalArgumentException(
                    "--durable needs --group, by which a later subscription finds the group's events.");
        }
        if (durable) {
            builder = builder.durable();
        }
        if (group != null) {
            builder = builder.group(group);
        }
        if (capacity != null) {
            builder = builder.capacity(Words.positive("--capacity", capacity, SubscriptionBuilder.MAX_CAPACITY));
        }
        if (latest != null) {
            builder = builder.latestBy(latest);
        }
        System.out.println(subscriptions.toFile(builder, arguments.path(out)));
    }
}
