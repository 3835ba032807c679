package io.belfry.faults.report;

import io.belfry.api.Guarantee;
import io.belfry.model.internal.Text;
import io.belfry.model.internal.Words;
import io.belfry.testkit.internal.check.HistoryVerdict;
import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.SignalFact;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one run did, or several together.
 *
 * @param operations how many of each kind had each outcome
 * @param deliveries events, changes and entries that reached a listener, a consumer or the endpoint
 * @param missed at-most-once events that a listener was told it had missed
 */
public record RunFigures(
        Map<String, Map<CallOutcome, Long>> operations,
        long deliveries,
        long lost,
        long repeated,
        long missed,
        List<Round> rounds,
        List<String> broken) {
    public static final RunFigures NONE = new RunFigures(Map.of(), 0, 0, 0, 0, List.of(), List.of());

    /**
     * One fault that was survived, together with the background fault that it ran during, if any.
     *
     * @param recovery seconds from the end of the cause until every kind of operation had succeeded on every node
     * @param pause the most seconds without a commit on any node
     */
    public record Round(List<String> faults, double recovery, double pause) {}

    public static RunFigures of(History history, HistoryVerdict verdict, List<Round> rounds, List<String> broken) {
        Map<String, Map<CallOutcome, Long>> operations = new LinkedHashMap<>();
        for (Guarantee guarantee : Guarantee.values()) {
            operations.put(
                    "Publish " + Words.of(guarantee).replace('-', ' '),
                    tally(calls(history, SignalFact.Publish.class)
                            .filter(publish -> publish.call().guarantee() == guarantee)));
        }
        operations.put("Commit", tally(calls(history, DataFact.Commit.class)));
        operations.put("Read", tally(calls(history, DataFact.Read.class)));
        operations.put("Send to a topic", tally(calls(history, QueueFact.Enqueue.class)));
        operations.put("List", tally(calls(history, QueueFact.Lease.class)));
        operations.put("Trim", tally(calls(history, QueueFact.Trim.class)));
        long deliveries = Stream.of(
                        SignalFact.Heard.class, DataFact.Changed.class, QueueFact.Got.class, QueueFact.Posted.class)
                .mapToLong(kind -> history.lines(kind).size())
                .sum();
        long missed = history.lines(SignalFact.Missed.class).stream()
                .mapToLong(line -> line.fact().count())
                .sum();
        return new RunFigures(operations, deliveries, verdict.lost(), verdict.repeated(), missed, rounds, broken);
    }

    public RunFigures plus(RunFigures other) {
        Map<String, Map<CallOutcome, Long>> sum = new LinkedHashMap<>();
        Stream.of(operations, other.operations)
                .forEach(each -> each.forEach((kind, counts) -> counts.forEach((outcome, count) ->
                        sum.computeIfAbsent(kind, unused -> new TreeMap<>()).merge(outcome, count, Long::sum))));
        return new RunFigures(
                sum,
                deliveries + other.deliveries,
                lost + other.lost,
                repeated + other.repeated,
                missed + other.missed,
                Stream.concat(rounds.stream(), other.rounds.stream()).toList(),
                Stream.concat(broken.stream(), other.broken.stream()).toList());
    }

    public String headline() {
        long total = operations.values().stream()
                .flatMap(counts -> counts.values().stream())
                .mapToLong(count -> count)
                .sum();
        int faults = rounds.stream().mapToInt(round -> round.faults.size()).sum();
        return (broken.isEmpty() ? "Every promise held: " : "FAILED: ") + Text.number(total) + " operations, " + faults
                + " faults survived, " + Text.number(lost) + " lost, " + Text.number(repeated) + " repeated.";
    }

    public String operationTable() {
        List<List<String>> rows = new ArrayList<>();
        operations.forEach((kind, counts) -> rows.add(Stream.concat(
                        Stream.of(kind),
                        Stream.of(CallOutcome.values()).map(outcome -> Text.number(counts.getOrDefault(outcome, 0L))))
                .toList()));
        return MarkdownTable.of(List.of("Operation", "Succeeded", "Failed", "Unknown"), rows) + "\n"
                + Text.number(deliveries) + " deliveries. Listeners were told of " + Text.number(missed)
                + " events that they missed.\n";
    }

    /** A table by fault. Where one fault ran during another, the round's times count only for the inner one. */
    public String faultTable() {
        List<List<String>> rows = new ArrayList<>();
        Map<String, Long> survived = new TreeMap<>();
        rounds.forEach(round -> round.faults.forEach(fault -> survived.merge(fault, 1L, Long::sum)));
        survived.forEach((fault, times) -> {
            List<Round> own = rounds.stream()
                    .filter(round -> round.faults.get(0).equals(fault))
                    .toList();
            List<Double> recoveries = own.stream().map(Round::recovery).sorted().toList();
            rows.add(
                    own.isEmpty()
                            ? List.of(fault, Text.number(times), "", "", "")
                            : List.of(
                                    fault,
                                    Text.number(times),
                                    seconds(MarkdownTable.median(recoveries)),
                                    seconds(recoveries.get(recoveries.size() - 1)),
                                    seconds(MarkdownTable.median(
                                            own.stream().map(Round::pause).toList()))));
        });
        return MarkdownTable.of(
                List.of("Fault", "Survived", "Recovery, median", "Longest", "No commit for, median"), rows);
    }

    private static <C extends Fact.Call> Stream<Operation<C>> calls(History history, Class<C> kind) {
        return history.operations(kind).values().stream();
    }

    private static Map<CallOutcome, Long> tally(Stream<? extends Operation<?>> operations) {
        return operations.collect(Collectors.groupingBy(Operation::outcome, TreeMap::new, Collectors.counting()));
    }

    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, "%.1f s", seconds);
    }
}
