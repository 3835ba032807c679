package io.belfry.shell.commands;

import io.belfry.api.admin.Counter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Shows the counters. */
@Service
@Command(
        scope = "belfry",
        name = "stats",
        description = "Shows this member's counters, or every member's.",
        detailedDescription = """
                Counters start with the broker. A copy is one event on its way to one subscription.

                Examples:
                  belfry:stats
                  belfry:stats --cluster --json""")
public final class StatsCommand extends ReportCommand {
    @Option(name = "--cluster", description = "Ask every member")
    boolean cluster;

    @Override
    void run() throws InterruptedException {
        if (cluster) {
            printCluster(answerOf(view.clusterCounters()));
        } else {
            printMember(view.counters());
        }
    }

    private void printMember(Map<Counter, Long> counters) {
        var table = table(List.of(Counter.values()))
                .text("Counter", Counter::word)
                .figure("Value", counter -> counters.getOrDefault(counter, 0L))
                .text("Meaning", Counter::description);
        printWhole(table, () -> byWord(counters));
    }

    private void printCluster(Map<String, Map<Counter, Long>> answers) {
        Set<String> members = new TreeSet<>(answers.keySet());
        view.members().forEach(member -> members.add(member.name()));
        var table = table(List.of(Counter.values())).text("Counter", Counter::word);
        Map<String, @Nullable Object> byMember = new LinkedHashMap<>();
        for (String member : members) {
            Optional<Map<Counter, Long>> answer = Optional.ofNullable(answers.get(member));
            table.figure(member, counter -> answer.map(counters -> counters.getOrDefault(counter, 0L)));
            byMember.put(member, answer.map(StatsCommand::byWord).orElse(null));
        }
        table.figure(
                "Total",
                counter -> answers.values().stream()
                        .mapToLong(counters -> counters.getOrDefault(counter, 0L))
                        .sum());
        printWhole(table, () -> byMember);
        members.removeAll(answers.keySet());
        if (!members.isEmpty()) {
            remark("No answer from " + String.join(", ", members) + ".");
        }
    }

    private static Map<String, Long> byWord(Map<Counter, Long> counters) {
        Map<String, Long> byWord = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            byWord.put(counter.word(), counters.getOrDefault(counter, 0L));
        }
        return byWord;
    }
}
