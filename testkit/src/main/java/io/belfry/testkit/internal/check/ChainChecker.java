package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.DataFact.Changed;
import io.belfry.testkit.internal.history.DataFact.Watch;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks that no data listener skips a change: per instance, or per group where the instances share the changes. */
record ChainChecker(History history, ClientLifetimes lifetimes, CommitOrder order, Findings findings) {
    private static final Set<String> EVERY_INSTANCE = Set.of("all", "local");
    private static final Set<String> ONE_INSTANCE = Set.of("leader", "singleton");

    void check() {
        Map<Long, List<Changed>> heard = history.lines(Changed.class).stream()
                .map(HistoryLine::fact)
                .collect(Collectors.groupingBy(Changed::watch));
        Map<String, Long> furthest = new TreeMap<>();
        Map<String, List<Changed>> shared = new TreeMap<>();
        for (Operation<Watch> watch : history.operations(Watch.class).values()) {
            String policy = watch.call().policy();
            List<Changed> events = heard.getOrDefault(watch.id(), List.of());
            if (!EVERY_INSTANCE.contains(policy) && !ONE_INSTANCE.contains(policy)) {
                shared.computeIfAbsent(policy, unused -> new ArrayList<>()).addAll(events);
                continue;
            }
            long reached = follow(watch, events);
            if (lifetimes.isRunning(watch.start().client())) {
                furthest.merge(EVERY_INSTANCE.contains(policy) ? watch.toString() : policy, reached, Math::max);
            }
        }
        furthest.forEach((who, revision) -> {
            if (revision < order.last()) {
                findings.unsettled("Behind: the chain of " + who + " ends at " + revision + " of " + order.last());
            }
        });
        shared.forEach(this::checkShared);
    }

    /** Returns the revision that the chain leads to. */
    private long follow(Operation<Watch> watch, List<Changed> events) {
        Map<String, Long> state = new TreeMap<>();
        long revision = -1;
        for (Changed event : events) {
            boolean joins =
                    event.initial() == (revision < 0) && event.revision() > revision && startsFrom(state, event);
            state.keySet().removeAll(event.before().keySet());
            state.putAll(event.after());
            if (!joins || order.contradicts(event.revision(), state)) {
                findings.broken("Gap in a chain: " + watch + " was at revision " + revision + ", and got " + event);
                break;
            }
            revision = event.revision();
        }
        return revision;
    }

    private static boolean startsFrom(Map<String, Long> state, Changed event) {
        return state.entrySet().containsAll(event.before().entrySet())
                && event.after().keySet().stream()
                        .noneMatch(
                                key -> state.containsKey(key) && !event.before().containsKey(key));
    }

    /** Checks a sharing group. A run's backlog is too short to be merged, so each commit makes one event, or one per register. */
    private void checkShared(String policy, List<Changed> events) {
        Map<Long, Set<String>> registers = new HashMap<>();
        for (Changed event : events) {
            Set<String> named = differing(event.before(), event.after());
            if (!registers
                    .computeIfAbsent(event.revision(), unused -> new HashSet<>())
                    .addAll(named)) {
                findings.repeated();
            }
            boolean fits = order.stateAt(event.revision())
                    .map(after -> after.entrySet().containsAll(event.after().entrySet())
                            && named.stream()
                                    .allMatch(key -> after.containsKey(key)
                                            == event.after().containsKey(key))
                            && startsFrom(order.stateAt(event.revision() - 1).orElse(Map.of()), event))
                    .orElse(true);
            if (event.initial() || !fits) {
                findings.broken("Gap in a chain: the group " + policy + " got " + event + ", which no commit made");
            }
        }
        for (long revision = 1; order.stateAt(revision).isPresent(); revision++) {
            Set<String> changed = differing(
                    order.stateAt(revision - 1).orElseThrow(),
                    order.stateAt(revision).orElseThrow());
            if (!changed.equals(registers.getOrDefault(revision, Set.of()))) {
                findings.unsettled("Skipped: the group " + policy + " has not heard all of revision " + revision + ", "
                        + requireNonNull(order.commits.get(revision)));
            }
        }
    }

    private static Set<String> differing(Map<String, Long> before, Map<String, Long> after) {
        Set<String> keys = new HashSet<>(before.keySet());
        keys.addAll(after.keySet());
        keys.removeIf(key -> before.containsKey(key) && before.get(key).equals(after.get(key)));
        return keys;
    }
}
