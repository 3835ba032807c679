package io.belfry.shell.commands;

import io.belfry.api.admin.Counter;
import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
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
    void run() throws InterruptedException, ExecutionException {
        if (cluster) {
            printCluster(view.clusterCounters().toCompletableFuture().get());
        } else {
            printMember(view.counters());
        }
    }

    private void printMember(Map<Counter, Long> counters) {
        if (json) {
            System.out.println(Text.json(byWord(counters)));
            return;
        }
        TextTable table = table().text("Counter").figures("Value").text("Meaning");
        for (Counter counter : Counter.values()) {
            table.row(List.of(counter.word(), table.number(counters.getOrDefault(counter, 0L)), counter.description()));
        }
        table.print(System.out);
    }

    private void printCluster(Map<String, Map<Counter, Long>> answers) {
        Set<String> members = new TreeSet<>(answers.keySet());
        view.members().forEach(member -> members.add(member.name()));
        if (json) {
            Map<String, @Nullable Object> byMember = new LinkedHashMap<>();
            members.forEach(member -> byMember.put(member, null));
            answers.forEach((member, counters) -> byMember.put(member, byWord(counters)));
            System.out.println(Text.json(byMember));
            return;
        }
        TextTable table =
                table().text("Counter").figures(members.toArray(String[]::new)).figures("Total");
        for (Counter counter : Counter.values()) {
            List<String> row = new ArrayList<>(List.of(counter.word()));
            long total = 0;
            for (String member : members) {
                Map<Counter, Long> counters = answers.get(member);
                long value = counters == null ? 0 : counters.getOrDefault(counter, 0L);
                row.add(counters == null ? "-" : table.number(value));
                total += value;
            }
            row.add(table.number(total));
            table.row(row);
        }
        table.print(System.out);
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
