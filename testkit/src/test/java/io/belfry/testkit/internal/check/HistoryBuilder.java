package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.RunFact;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A history written out by a test, with a millisecond between facts. The clients of the hosts a and b have started. */
final class HistoryBuilder {
    private final List<HistoryLine<?>> lines = new ArrayList<>();
    private long now;

    HistoryBuilder() {
        a(new RunFact.Started("a", 0));
        b(new RunFact.Started("b", 0));
    }

    HistoryBuilder a(Fact... facts) {
        return by("a.1", facts);
    }

    HistoryBuilder b(Fact... facts) {
        return by("b.1", facts);
    }

    HistoryBuilder by(String client, Fact... facts) {
        for (Fact fact : facts) {
            pass(1);
            lines.add(new HistoryLine<>(now, client, fact));
        }
        return this;
    }

    HistoryBuilder pass(long millis) {
        now += millis * 1_000_000;
        return this;
    }

    History history() {
        return new History(lines);
    }

    HistoryVerdict verdict(BiConsumer<History, Findings> checker) {
        Findings findings = new Findings();
        checker.accept(history(), findings);
        return findings.verdict();
    }

    /** The words before the colon of each finding. */
    List<String> kinds(BiConsumer<History, Findings> checker) {
        return verdict(checker).faults().stream()
                .map(sentence -> sentence.split(":", 2)[0])
                .distinct()
                .toList();
    }
}
