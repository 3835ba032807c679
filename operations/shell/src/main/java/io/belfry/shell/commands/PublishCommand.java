package io.belfry.shell.commands;

import io.belfry.api.Guarantee;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.model.internal.Words;
import io.belfry.shell.output.ProgressPrinter;
import io.belfry.shell.publishing.PublishRun;
import java.io.IOException;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Publishes one event, or a file of them. */
@Service
@Command(
        scope = "belfry",
        name = "publish",
        description = "Publishes one event, or the events of a file.",
        detailedDescription = """
                A file holds oslo objects or RFC 8040 notifications: one a line, in an array, or indented. It is \
                checked whole before anything is published. With at-least-once, the command waits for every receipt \
                and fails if any did.

                Examples:
                  belfry:publish link.down '{"switchId":"openflow:7","port":3}'
                  belfry:publish --priority high link.down @payload.json
                  belfry:publish --guarantee at-least-once --file events.jsonl""")
public final class PublishCommand extends BelfryCommand {
    @Reference
    NotificationProviderService broker;

    @Option(name = "--priority", description = "high, normal or low. By default an event's own, or else normal")
    @Completion(
            value = StringsCompleter.class,
            values = {"high", "normal", "low"})
    @Nullable
    String priority;

    @Option(name = "--guarantee", description = "at-most-once or at-least-once")
    @Completion(
            value = StringsCompleter.class,
            values = {"at-most-once", "at-least-once"})
    String guarantee = "at-most-once";

    @Option(name = "--file", description = "A file of events on this member's machine, in place of TYPE and JSON")
    @Completion(FileCompleter.class)
    @Nullable
    String file;

    @Argument(index = 0, name = "TYPE", description = "The event's type")
    @Completion(WordCompleter.Types.class)
    @Nullable
    Object type;

    @Argument(index = 1, name = "JSON", description = "Its payload, as an object in single quotes or @file")
    @Nullable
    Object payload;

    @Override
    void run() throws IOException, InterruptedException {
        PublishRun publication = new PublishRun(
                broker,
                view,
                Optional.ofNullable(priority).map(word -> Words.parse(Priority.class, "--priority", word)),
                Words.parse(Guarantee.class, "--guarantee", guarantee));
        String summary;
        if (file != null && type == null) {
            try (ProgressPrinter progress = new ProgressPrinter(notes(), isInteractive(), System::nanoTime)) {
                summary = publication.publish(arguments().path(file), progress);
            }
        } else if (file == null && type != null && payload != null) {
            summary = publication.publish(arguments().notification(type, payload));
        } else {
            throw new IllegalArgumentException("Give either --file F, or TYPE and JSON as in: link.down '{}'.");
        }
        System.out.println(summary);
    }
}
