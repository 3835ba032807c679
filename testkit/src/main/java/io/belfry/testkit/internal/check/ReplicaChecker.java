package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.DataFact.Replica;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.QueueFact.Inspected;
import io.belfry.testkit.internal.history.QueueFact.Totals;
import io.belfry.testkit.internal.history.TestTopic;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** At rest all replicas have every commit, the same accounts, and the same entries in their parts. */
record ReplicaChecker(History history, CommitOrder order, Findings findings) {
    void check() {
        for (HistoryLine<Replica> line : history.lines(Replica.class)) {
            if (order.contradicts(line.fact().revision(), line.fact().registers())) {
                findings.broken("Replicas differ: " + line.host() + " has " + line.fact() + ", which no commits made");
            }
        }
        history.lastByHost(Replica.class).forEach((host, replica) -> {
            if (replica.revision() != order.last()) {
                findings.unsettled("Behind: " + host + " is at revision " + replica.revision() + " of " + order.last());
            }
        });
        Map<TestTopic, Map<String, Totals>> accounts = new EnumMap<>(TestTopic.class);
        for (HistoryLine<Totals> line : history.lines(Totals.class)) {
            accounts.computeIfAbsent(line.fact().topic(), unused -> new TreeMap<>())
                    .put(line.host(), line.fact());
        }
        accounts.values().forEach(this::checkAlike);
        checkAlike(history.lastByHost(Inspected.class));
    }

    private void checkAlike(Map<String, ?> byHost) {
        if (Set.copyOf(byHost.values()).size() > 1) {
            findings.unsettled("Replicas differ: " + byHost);
        }
    }
}
