package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.RunFact;
import java.util.LinkedHashMap;
import java.util.Map;

/** Checks that every call of a running client was answered, and that no client saw anything unexpected. */
record ClientChecker(History history, ClientLifetimes lifetimes, Findings findings) {
    void check() {
        Map<Long, HistoryLine<?>> open = new LinkedHashMap<>();
        for (HistoryLine<?> line : history.lines()) {
            if (line.fact() instanceof Fact.Call call && lifetimes.isRunning(line.client())) {
                open.put(call.id(), line);
            } else if (line.fact() instanceof Fact.Answer answer) {
                open.remove(answer.id());
            } else if (line.fact() instanceof RunFact.Surprise surprise) {
                findings.broken("Seen on " + line.host() + ": " + surprise.what());
            }
        }
        open.values().forEach(line -> findings.unsettled("Unanswered: " + line.fact() + " on " + line.host()));
    }
}
