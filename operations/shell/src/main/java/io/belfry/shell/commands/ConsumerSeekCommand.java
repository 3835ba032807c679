package io.belfry.shell.commands;

import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.StartPoint;
import io.belfry.model.internal.Text;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** Moves a consumer. */
@Service
@Command(
        scope = "belfry",
        name = "consumer-seek",
        description = "Moves a consumer to the start or the end of its topic, or to a time.",
        detailedDescription = """
        It then reads what the topic still has from there on, and nothing before. Its leases end. Examples:
          belfry:consumer-seek audit start
          belfry:consumer-seek audit 2027-01-31T08:00:00Z""")
public final class ConsumerSeekCommand extends BelfryCommand {
    @Argument(index = 0, name = "NAME", required = true, description = "The consumer's name")
    @Completion(WordCompleter.Consumers.class)
    String name = "";

    @Argument(
            index = 1,
            name = "PLACE",
            required = true,
            description = "start, end, or a time such as 2027-01-31T08:00:00Z")
    @Completion(
            value = StringsCompleter.class,
            values = {"start", "end"})
    String place = "";

    @Override
    void run() throws InterruptedException {
        ConsumerView moved = outcomeOf(queues.topics().seek(name, StartPoint.parse(place)));
        say("Moved the consumer " + name + ", which has " + Text.messages(moved.lag()) + " to read.");
    }
}
