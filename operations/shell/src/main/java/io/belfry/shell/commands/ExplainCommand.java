package io.belfry.shell.commands;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.admin.Verdict;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Text;
import io.belfry.model.internal.Words;
import io.belfry.shell.input.FileFaults;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.jspecify.annotations.Nullable;

/** Answers "why did my listener not get it?". */
@Service
@Command(
        scope = "belfry",
        name = "explain",
        description = "Says who would get an event, and why the others would not. Nothing is published.",
        detailedDescription = """
                The answer holds for an event published on this member, now. To give the event a publisher, context \
                or metadata, put it in a file as for belfry:publish.

                Examples:
                  belfry:explain link.down '{"switchId":"openflow:7","port":3}'
                  belfry:explain --file events.jsonl --event 12""")
public final class ExplainCommand extends ReportCommand {
    @Option(name = "--file", description = "A file of events on this member's machine, in place of TYPE and JSON")
    @Completion(FileCompleter.class)
    @Nullable
    String file;

    @Option(name = "--event", description = "Which event of the file, counted from 1")
    String position = "1";

    @Argument(index = 0, name = "TYPE", description = "The event's type")
    @Completion(WordCompleter.Types.class)
    @Nullable
    Object type;

    @Argument(index = 1, name = "JSON", description = "Its payload, as an object in single quotes or @file")
    @Nullable
    Object payload;

    @Override
    void run() throws IOException {
        if (file != null && type == null) {
            EventFile.Entry entry = read(arguments().path(file), Words.positive("--event", position));
            explain(entry.notification(), entry.properties(Optional.empty(), Guarantee.AT_MOST_ONCE));
        } else if (file == null && type != null && payload != null) {
            explain(arguments().notification(type, payload), MessageProperties.defaults());
        } else {
            throw new IllegalArgumentException("Give either --file F, or TYPE and JSON as in: link.down '{}'.");
        }
    }

    private void explain(JsonNotification event, MessageProperties properties) {
        List<Verdict> verdicts = view.explain(event, properties);
        var table = table(verdicts)
                .text("Group", verdict -> verdict.subscription().group())
                .text("Type", verdict -> verdict.subscription().type())
                .text("Policy", verdict -> verdict.subscription().groupPolicy())
                .text("Member", verdict -> verdict.subscription().member())
                .text("Id", verdict -> verdict.subscription().id())
                .text("Gets it", ExplainCommand::answer)
                .text("Why", Verdict::detail);
        print(table, AdminJson::verdict);
        if (!noFormat) {
            long chosen = verdicts.stream().filter(ExplainCommand::isChosen).count();
            remark(chosen + " of " + verdicts.size() + " subscriptions would get "
                    + (file == null ? "this event" : "event " + position + " of the file") + ", of type "
                    + event.eventType() + ".");
        }
    }

    private EventFile.Entry read(Path path, int wanted) throws IOException {
        FileFaults.requireRegular(path);
        try (EventFile events = EventFile.open(path, new EventLimits(view.maxEventBytes(), view.maxEventDepth()))) {
            int seen = 0;
            for (EventFile.Entry entry = events.next(); entry != null; entry = events.next()) {
                if (++seen == wanted) {
                    return entry;
                }
            }
            throw new IOException(path + " holds " + Text.events(seen) + ", so it has no event " + wanted + ".");
        }
    }

    private static boolean isChosen(Verdict verdict) {
        return verdict.cause() == Verdict.Cause.CHOSEN;
    }

    private static String answer(Verdict verdict) {
        return switch (verdict.cause()) {
            case CHOSEN -> "yes";
            case FORWARDED -> "maybe";
            default -> "no: " + Words.of(verdict.cause());
        };
    }
}
