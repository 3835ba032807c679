package io.belfry.mdsal.console;

import io.belfry.mdsal.BridgeCounter;
import io.belfry.mdsal.BridgeReport;
import io.belfry.mdsal.BridgeReport.Row;
import io.belfry.mdsal.BridgeSettings;
import io.belfry.mdsal.osgi.BridgeComponent;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.Words;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.table.ShellTable;
import org.jspecify.annotations.Nullable;

/** Shows what this member bridges. */
@Service
@Command(
        scope = "belfry",
        name = "mdsal",
        description =
                "Shows which notifications, changes and devices this member bridges, with their counters and problems.",
        detailedDescription = """
                Examples:
                  belfry:mdsal
                  belfry:mdsal --json""")
public final class MdsalCommand implements Action {
    private static final List<BridgeCounter> LOSSES = List.of(
            BridgeCounter.UNSENT,
            BridgeCounter.DROPPED,
            BridgeCounter.NO_MODEL,
            BridgeCounter.MISFIT,
            BridgeCounter.UNDELIVERED,
            BridgeCounter.MISSED,
            BridgeCounter.TRUNCATED);

    @Reference
    BridgeComponent bridge;

    @Option(name = "--json", description = "Print JSON, on one line")
    boolean json;

    @Option(name = "--no-format", description = "Print only the rows, with tabs between the cells")
    boolean noFormat;

    @Override
    public @Nullable Object execute() {
        BridgeReport report = bridge.report();
        if (json) {
            Map<String, Object> all = new LinkedHashMap<>();
            all.put("types", report.rows().stream().map(MdsalCommand::toJson).toList());
            all.put("claims", report.claims());
            all.put("problems", report.problems());
            System.out.println(BridgeReport.inert(Json.write(all)));
            return null;
        }
        if (noFormat) {
            report.rows().forEach(row -> System.out.println(String.join("\t", cells(row))));
        } else if (report.rows().isEmpty()) {
            System.out.println("Nothing is bridged. The rules are in etc/" + BridgeSettings.PID + ".cfg.");
        } else {
            var table = new ShellTable();
            Stream.of("Type", "Policy", "Out", "In").forEach(table::column);
            Stream.of("Sent", "Republished")
                    .forEach(heading -> table.column(heading).alignRight());
            table.column("Lost");
            report.rows().forEach(row -> table.addRow().addContent(new ArrayList<Object>(cells(row))));
            table.print(System.out);
        }
        PrintStream remarks = noFormat ? System.err : System.out;
        if (!report.claims().isEmpty()) {
            remarks.println("Held here: "
                    + report.claims().stream()
                            .limit(10)
                            .map(BridgeReport::inert)
                            .collect(Collectors.joining(", "))
                    + (report.claims().size() > 10 ? " and " + (report.claims().size() - 10) + " more" : ""));
        }
        report.rows().forEach(row -> row.lastError().ifPresent(error -> remarks.println("Last error: " + error)));
        report.problems().forEach(problem -> remarks.println("Problem: " + problem));
        return null;
    }

    private List<String> cells(Row row) {
        String lost = LOSSES.stream()
                .filter(tally -> row.counts().getOrDefault(tally, 0L) > 0)
                .map(tally -> number(row, tally) + " " + Words.of(tally))
                .collect(Collectors.joining(", "));
        return List.of(
                row.type(),
                row.in() == BridgeReport.State.OFF ? "-" : BridgeReport.inert(row.policy()),
                Words.of(row.out()),
                Words.of(row.in()),
                number(row, BridgeCounter.SENT),
                number(row, BridgeCounter.REPUBLISHED),
                lost.isEmpty() ? "0" : lost);
    }

    private String number(Row row, BridgeCounter tally) {
        return String.format(Locale.ROOT, noFormat ? "%d" : "%,d", row.counts().get(tally));
    }

    private static Map<String, @Nullable Object> toJson(Row row) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        members.put("type", row.type());
        members.put("rule", row.rule());
        members.put("out", Words.of(row.out()));
        members.put("in", Words.of(row.in()));
        members.put("policy", row.policy());
        members.put("priority", Words.of(row.priority()));
        members.put("guarantee", Words.of(row.guarantee()));
        members.put("waiting", row.waiting());
        Map<String, Long> counters = new LinkedHashMap<>();
        row.counts().forEach((tally, count) -> counters.put(Words.of(tally), count));
        members.put("counters", counters);
        members.put("last_error", row.lastError().orElse(null));
        return members;
    }
}
