package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.LedgerFact.Append;
import io.belfry.testkit.internal.history.LedgerFact.Reader;
import io.belfry.testkit.internal.history.LedgerFact.Stored;
import io.belfry.testkit.internal.history.LedgerFact.Took;
import io.belfry.testkit.internal.history.Operation;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that each consumer and durable group takes all that was confirmed for it, each key's in order, and that a repeated push makes one entry. */
record LedgerChecker(History history, boolean drained, Findings findings) {
    void check() {
        Map<Long, Operation<Append>> appends = history.operations(Append.class);
        Set<Long> confirmed = checkDeduplication();
        appends.values().stream().filter(Operation::succeeded).forEach(append -> confirmed.add(append.id()));
        for (Reader reader : Reader.values()) {
            Map<Long, Long> firstTaken = firstTaken(reader, appends);
            List<Operation<Append>> owed = appends.values().stream()
                    .filter(append -> isFor(reader, append.call()) && confirmed.contains(append.id()))
                    .toList();
            owed.stream()
                    .filter(append -> drained && !firstTaken.containsKey(append.id()))
                    .forEach(append -> findings.unsettled(
                            "Lost message: " + append + " was confirmed, and " + reader + " has not taken it"));
            owed.stream()
                    .filter(Operation::succeeded)
                    .collect(Collectors.groupingBy(append -> append.call().key()))
                    .values()
                    .forEach(ofKey -> checkOrder(reader, ofKey, firstTaken));
        }
    }

    /** Returns the messages of which some try was confirmed. */
    private Set<Long> checkDeduplication() {
        Map<Long, String> entries = new HashMap<>();
        Stream.concat(
                        history.lines(Stored.class).stream().map(HistoryLine::fact),
                        history.lines(Took.class).stream()
                                .map(line -> new Stored(
                                        line.fact().message(), line.fact().entry())))
                .filter(stored -> !entries.computeIfAbsent(stored.message(), unused -> stored.entry())
                        .equals(stored.entry()))
                .forEach(stored -> findings.broken(
                        "Appended twice: message " + stored.message() + ", in spite of its deduplication id"));
        return history.lines(Stored.class).stream()
                .map(line -> line.fact().message())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Map<Long, Long> firstTaken(Reader reader, Map<Long, Operation<Append>> appends) {
        Map<Long, Long> moments = new HashMap<>();
        for (HistoryLine<Took> line : history.lines(Took.class)) {
            Operation<Append> append = appends.get(line.fact().message());
            if (line.fact().reader() != reader) {
                continue;
            }
            if (append == null || !isFor(reader, append.call())) {
                findings.broken(
                        "Misrouted: " + reader + " took message " + line.fact().message());
            } else if (moments.putIfAbsent(append.id(), line.at()) != null) {
                findings.repeated();
            }
        }
        return moments;
    }

    /** A message comes after those of its key that its client has sent before, and those that were confirmed before it was sent. */
    private void checkOrder(Reader reader, List<Operation<Append>> ofKey, Map<Long, Long> firstTaken) {
        ToLongFunction<Operation<Append>> taken = append -> firstTaken.getOrDefault(append.id(), History.NEVER);
        Deque<Operation<Append>> byEnd = ofKey.stream()
                .sorted(Comparator.comparingLong(Operation::endedAt))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Map<String, Long> latestOfClient = new HashMap<>();
        long latestOfAll = Long.MIN_VALUE;
        for (Operation<Append> append : ofKey.stream()
                .sorted(Comparator.comparingLong(Operation::beganAt))
                .toList()) {
            while (!byEnd.isEmpty() && byEnd.getFirst().endedAt() < append.beganAt()) {
                latestOfAll = Math.max(latestOfAll, taken.applyAsLong(byEnd.removeFirst()));
            }
            long latest = Math.max(
                    latestOfAll, latestOfClient.merge(append.start().client(), taken.applyAsLong(append), Math::max));
            if (taken.applyAsLong(append) < latest) {
                // The earlier one's line may have yet to be read.
                Consumer<String> verdict = latest == History.NEVER ? findings::unsettled : findings::broken;
                verdict.accept("Out of order: " + reader + " took " + append + " before an earlier message of key "
                        + append.call().key());
            }
        }
    }

    private static boolean isFor(Reader reader, Append append) {
        return append.event()
                ? reader == Reader.DURABLE
                : reader == Reader.ALL || (reader == Reader.EVEN && append.key() % 2 == 0);
    }
}
