package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Line;
import io.belfry.testkit.internal.history.RunFact;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A history written out by a test, with a millisecond between facts. The clients of the hosts a and b have started. */
final class Story {
    private final List<Line<?>> lines = new ArrayList<>();
    private long now;

    Story() {
        a(new RunFact.Started("a", 0));
        b(new RunFact.Started("b", 0));
    }

    Story a(Fact... facts) {
        return by("a.1", facts);
    }

    Story b(Fact... facts) {
        return by("b.1", facts);
    }

    Story by(String client, Fact... facts) {
        for (Fact fact : facts) {
            pass(1);
            lines.add(new Line<>(now, client, fact));
        }
        return this;
    }

    Story pass(long millis) {
        now += millis * 1_000_000;
        return this;
    }

    History history() {
        return new History(lines);
    }

    Verdict verdict(BiConsumer<History, Findings> checker) {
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
