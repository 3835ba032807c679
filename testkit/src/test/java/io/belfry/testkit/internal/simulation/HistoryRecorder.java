package io.belfry.testkit.internal.simulation;

import io.belfry.runtime.internal.Platform;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.world.TestHost;
import java.util.ArrayList;
import java.util.List;

/** Collects what a simulation's clients note. No two facts have the same moment. */
final class HistoryRecorder {
    private final Platform clock;
    private final List<HistoryLine<?>> lines = new ArrayList<>();
    private long lastId;
    private long lastMoment;

    HistoryRecorder(Platform clock) {
        this.clock = clock;
    }

    History history() {
        return new History(lines);
    }

    long now() {
        lastMoment = Math.max(lastMoment + 1, clock.nanoTime());
        return lastMoment;
    }

    /** For a client that starts now. */
    Journal journalOn(TestHost host) {
        String client = host.name() + "." + now();
        return new Journal() {
            @Override
            public long nextId() {
                return ++lastId;
            }

            @Override
            public void note(Fact fact) {
                lines.add(new HistoryLine<>(now(), client, fact));
            }
        };
    }

    void noteEnding(TestHost host) {
        noteFault(new RunFact.Ending(host.name()));
    }

    void noteFault(RunFact fact) {
        lines.add(new HistoryLine<>(now(), HistoryLine.CONDUCTOR, fact));
    }
}
