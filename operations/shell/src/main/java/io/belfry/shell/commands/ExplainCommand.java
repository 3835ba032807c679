package io.belfry.shell.commands;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.admin.Verdict;
import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Text;
import io.belfry.model.internal.Words;
import io.belfry.shell.input.FileFaults;
import io.belfry.shell.output.TextTable;
import io.belfry.shell.publishing.PreparedEvent;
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
    @Completion(TypeCompleter.class)
    @Nullable
    Object type;

    @Argument(index = 1, name = "JSON", description = "Its payload, as an object in single quotes or @file")
    @Nullable
    Object payload;

    @Override
    void run() throws IOException {
        PreparedEvent event = event();
        List<Verdict> verdicts = view.explain(event.notification(), event.properties());
        if (json) {
            System.out.println(
                    Text.json(verdicts.stream().map(AdminJson::verdict).toList()));
            return;
        }
        TextTable table = table().text("Group", "Type", "Policy", "Member", "Id", "Gets it", "Why");
        for (Verdict verdict : verdicts) {
            SubscriptionView each = verdict.subscription();
            table.row(List.of(
                    each.group(),
                    each.type(),
                    each.groupPolicy(),
                    each.member(),
                    each.id(),
                    answer(verdict),
                    verdict.detail()));
        }
        table.print(System.out);
        if (!noFormat) {
            long chosen = verdicts.stream().filter(ExplainCommand::isChosen).count();
            remark(chosen + " of " + verdicts.size() + " subscriptions would get "
                    + (file == null ? "this event" : "event " + position + " of the file") + ", of type "
                    + event.notification().eventType() + ".");
        }
    }

    private PreparedEvent event() throws IOException {
        if (file != null && type == null) {
            return read(arguments().path(file), Words.positive("--event", position));
        }
        if (file == null && type != null && payload != null) {
            return new PreparedEvent(arguments().notification(type, payload), MessageProperties.defaults());
        }
        throw new IllegalArgumentException("Give either --file F, or TYPE and JSON as in: link.down '{}'.");
    }

    private PreparedEvent read(Path path, int wanted) throws IOException {
        FileFaults.requireRegular(path);
        try (EventFile events = EventFile.open(path, new EventLimits(view.maxEventBytes(), view.maxEventDepth()))) {
            int seen = 0;
            for (EventFile.Entry entry = events.next(); entry != null; entry = events.next()) {
                if (++seen == wanted) {
                    return PreparedEvent.of(entry, Optional.empty(), Guarantee.AT_MOST_ONCE);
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
