package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.OwnerFact;
import io.belfry.testkit.internal.history.RunFact;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The times at which running members could not reach each other, and so each side may have had an owner of its own. */
final class Separations {
    /** The faults that keep running members apart, whether or not those notice. */
    private static final Set<String> FAULTS =
            Set.of("freeze", "swap-provider", "partition", "one-way", "bridge", "flapping", "packet-loss");

    /** For the members to meet again, to hand over, and to give back the keys that they have borrowed. */
    private static final long MENDING_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A member notices a little before its client does. */
    private static final long NOTICING_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private record Span(long from, long to, List<String> frozen) {}

    private final List<Span> spans = new ArrayList<>();

    Separations(History history, ClientLifetimes lifetimes) {
        List<HistoryLine<RunFact.Healed>> healings = history.lines(RunFact.Healed.class);
        for (HistoryLine<RunFact.Struck> line : history.lines(RunFact.Struck.class)) {
            RunFact.Struck struck = line.fact();
            if (FAULTS.contains(struck.fault())) {
                long to = healings.stream()
                        .filter(healed ->
                                healed.at() > line.at() && healed.fact().fault().equals(struck.fault()))
                        .mapToLong(healed -> healed.at() + MENDING_NANOS)
                        .findFirst()
                        .orElse(History.NEVER);
                spans.add(new Span(line.at(), to, struck.fault().equals("freeze") ? struck.hosts() : List.of()));
            }
        }
        for (HistoryLine<OwnerFact.Apart> line : history.lines(OwnerFact.Apart.class)) {
            addIfRunning(line, lifetimes, other -> other.id.equals(line.fact().broker()));
        }
        // Members that start wait for each other, but only up to the absence limit.
        for (HistoryLine<OwnerFact.Unmet> line : history.lines(OwnerFact.Unmet.class)) {
            long startedBy = line.at() - RunConditions.REAL_ABSENCE_LIMIT.toNanos();
            if (lifetimes.brokerOf(line.client()).bornAfter < startedBy) {
                addIfRunning(
                        line,
                        lifetimes,
                        other -> other.host.equals(line.fact().member()) && other.bornAfter < startedBy);
            }
        }
    }

    boolean anyDuring(long from, long to) {
        return spans.stream().anyMatch(span -> span.from <= to && from <= span.to);
    }

    boolean wasFrozen(String host, long at) {
        return spans.stream().anyMatch(span -> span.from <= at && at <= span.to && span.frozen.contains(host));
    }

    private void addIfRunning(
            HistoryLine<?> line, ClientLifetimes lifetimes, Predicate<ClientLifetimes.Broker> unreached) {
        if (lifetimes.brokerOf(line.client()).endingAt > line.at()
                && lifetimes.brokers().stream()
                        .anyMatch(other -> other.endingAt > line.at() && unreached.test(other))) {
            spans.add(new Span(line.at() - NOTICING_NANOS, line.at() + MENDING_NANOS, List.of()));
        }
    }
}
