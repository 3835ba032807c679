package io.belfry.shell.commands;

import io.belfry.api.JsonNotification;
import io.belfry.api.Overflow;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.model.internal.Words;
import io.belfry.shell.input.CommandArguments;
import io.belfry.shell.listening.Tail;
import java.io.IOException;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Prints events as they happen. */
@Service
@Command(
        scope = "belfry",
        name = "tail",
        description = "Prints the cluster's events as they happen, one JSON line each, until Ctrl-C.",
        detailedDescription = """
                It never slows a publisher. When it cannot keep up, it says how many events it missed.

                Examples:
                  belfry:tail
                  belfry:tail --count 10 --filter '{"payload":{"/port":"3$"}}' 'link.*'""")
public final class TailCommand extends ListenCommand {
    @Option(name = "--count", aliases = "-n", description = "Stop after this many events")
    @Nullable
    String count;

    @Option(name = "--local", description = "Only the events that are published on this member")
    boolean local;

    @Argument(name = "TYPE", description = "A type's name, or a prefix ending in * in single quotes")
    @Completion(WordCompleter.Types.class)
    Object type = "*";

    @Override
    void run() throws IOException, InterruptedException {
        long limit = count == null ? Long.MAX_VALUE : Words.positive("--count", count);
        CommandArguments arguments = arguments();
        SubscriptionBuilder<JsonNotification> builder = subscriptions
                .builder("tail", arguments.type(type))
                .selector(local ? Selectors.local() : Selectors.all())
                .filter(arguments.filter(filter))
                .overflow(Overflow.DROP_NEWEST);
        Tail tail = new Tail();
        String id = subscriptions.toTail(builder, tail);
        try {
            if (isInteractive()) {
                notes().println("Listening. Ctrl-C ends it.");
                notes().flush();
            }
            tail.print(System.out, notes(), limit);
        } finally {
            subscriptions.unsubscribe(id);
        }
    }
}
