package io.belfry.shell.commands;

import io.belfry.api.queue.Entry;
import io.belfry.model.internal.Words;
import io.belfry.shell.queue.QueueJson;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Shows a topic's oldest messages. */
@Service
@Command(
        scope = "belfry",
        name = "topic-peek",
        description = "Shows a topic's oldest messages, without taking them from its consumers.",
        detailedDescription = """
                The table shortens long bodies; --json and --no-format do not.

                Examples:
                  belfry:topic-peek faults
                  belfry:topic-peek --max 100 --json faults""")
public final class TopicPeekCommand extends ReportCommand {
    private static final int MAX_MESSAGES = 1000;
    private static final int SHOWN_CHARACTERS = 200;

    @Option(name = "--max", aliases = "-n", description = "How many, up to 1000; fewer once they hold 4 MiB")
    String max = "10";

    @Argument(
            name = "NAME",
            required = true,
            description = "The name of a topic, for its default consumer, or of another consumer")
    @Completion(WordCompleter.Consumers.class)
    String topic = "";

    @Override
    void run() throws InterruptedException {
        int count = Words.positive("--max", max, MAX_MESSAGES);
        var table = table(answerOf(queues.topics().peek(topic, count)))
                .text("Id", Entry::id)
                .text("Pushed", Entry::pushed)
                .text("State", entry -> entry.isLeased() ? "leased" : "visible")
                .figure("Receives", Entry::receives)
                .text("Body", entry -> shown(entry.message().body()));
        print(table, QueueJson::of);
    }

    private String shown(String body) {
        return noFormat || body.codePointCount(0, body.length()) <= SHOWN_CHARACTERS
                ? body
                : body.substring(0, body.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "...";
    }
}
