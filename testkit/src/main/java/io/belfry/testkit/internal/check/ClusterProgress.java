package io.belfry.testkit.internal.check;

import io.belfry.api.Guarantee;
import io.belfry.testkit.internal.history.DataFact;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.LedgerFact;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.OwnerFact;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.SignalFact;
import io.belfry.testkit.internal.history.TestTopic;
import io.belfry.testkit.internal.workload.Application;
import io.belfry.testkit.internal.workload.OwnerClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether the cluster works, in a history or in its part after some moment. */
public record ClusterProgress(History history, List<String> hosts) {
    /** What has yet to succeed for the cluster to count as whole. */
    public List<String> awaited() {
        return firstSuccesses().entrySet().stream()
                .filter(first -> first.getValue() == History.NEVER)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** When the last of those things had succeeded. */
    public long wholeAt() {
        return firstSuccesses().values().stream().mapToLong(at -> at).max().orElseThrow();
    }

    /** A sentence for each kind of operation or listener that never succeeded, and so was never checked. */
    public List<String> vacuities() {
        Set<String> seen = new HashSet<>();
        Map<Long, Operation<SignalFact.Subscribe>> instances = history.operations(SignalFact.Subscribe.class);
        Map<Long, Operation<SignalFact.Publish>> events = history.operations(SignalFact.Publish.class);
        for (HistoryLine<SignalFact.Heard> line : history.lines(SignalFact.Heard.class)) {
            Operation<SignalFact.Subscribe> instance = instances.get(line.fact().instance());
            Operation<SignalFact.Publish> event = events.get(line.fact().event());
            if (instance != null && event != null && event.succeeded()) {
                seen.add(hearing(instance.call().group(), event.call().guarantee()));
            }
        }
        Map<Long, String> watches = new HashMap<>();
        history.lines(DataFact.Watch.class)
                .forEach(line -> watches.put(
                        line.fact().id(), "a change under " + line.fact().policy()));
        history.lines(DataFact.Changed.class).stream()
                .filter(line -> !line.fact().initial())
                .forEach(line -> seen.add(watches.getOrDefault(line.fact().watch(), "")));
        successes(OwnerFact.Issue.class)
                .filter(issue -> issue.call().reliable())
                .forEach(issue -> seen.add(owning(issue.call().policy())));
        successes(QueueFact.Trim.class)
                .forEach(trim -> seen.add(trimming(trim.call().topic())));
        history.lines(LedgerFact.Took.class)
                .forEach(line -> seen.add(taking(line.fact().reader())));
        successes(DataFact.Read.class).forEach(read -> seen.add("a read"));
        successes(DataFact.Commit.class)
                .filter(commit -> !commit.call().read().isEmpty())
                .forEach(commit -> seen.add("a transaction that reads"));
        return Stream.of(
                        awaited().stream(),
                        Stream.of("a read", "a transaction that reads"),
                        OwnerClient.POLICIES.stream().map(ClusterProgress::owning),
                        Stream.of(LedgerFact.Reader.values()).map(ClusterProgress::taking),
                        watches.isEmpty() ? Stream.of("a change") : watches.values().stream(),
                        Stream.of(TestTopic.values())
                                .filter(topic -> topic != TestTopic.HOOKS)
                                .map(ClusterProgress::trimming),
                        Application.ALL.stream()
                                .flatMap(each -> Stream.of(Guarantee.values()).map(way -> hearing(each.group(), way))))
                .flatMap(kinds -> kinds)
                .filter(kind -> !seen.contains(kind))
                .distinct()
                .map(kind -> "Vacuous: the run never saw " + kind)
                .toList();
    }

    private Map<String, Long> firstSuccesses() {
        Map<String, Long> firsts = new LinkedHashMap<>();
        note(firsts, "an event confirmed by all members", SignalFact.Publish.class, this::reachedAll);
        note(firsts, "a commit", DataFact.Commit.class, commit -> true);
        note(firsts, "a message sent", QueueFact.Enqueue.class, enqueue -> true);
        note(firsts, "a list", QueueFact.Lease.class, lease -> true);
        firsts.put(
                "a push",
                history.lines(QueueFact.Posted.class).stream()
                        .mapToLong(HistoryLine::at)
                        .min()
                        .orElse(History.NEVER));
        return firsts;
    }

    private <C extends Fact.Call> void note(
            Map<String, Long> firsts, String what, Class<C> kind, Predicate<Operation<C>> counts) {
        hosts.forEach(host -> firsts.put(what + " on " + host, History.NEVER));
        successes(kind)
                .filter(counts)
                .forEach(each -> firsts.merge(what + " on " + each.start().host(), each.endedAt(), Math::min));
    }

    private boolean reachedAll(Operation<SignalFact.Publish> publish) {
        return publish.call().guarantee() == Guarantee.AT_LEAST_ONCE
                && publish.answer(SignalFact.Settled.class)
                                .orElseThrow()
                                .reached()
                                .size()
                        == hosts.size();
    }

    private <C extends Fact.Call> Stream<Operation<C>> successes(Class<C> kind) {
        return history.operations(kind).values().stream().filter(Operation::succeeded);
    }

    private static String hearing(String group, Guarantee guarantee) {
        return "the group " + group + " hear an event " + guarantee;
    }

    private static String trimming(TestTopic topic) {
        return "an entry of " + topic.word() + " consumed";
    }

    private static String owning(String policy) {
        return "an owner under " + policy + " confirm an event";
    }

    private static String taking(LedgerFact.Reader reader) {
        return "the ledger's reader " + reader + " take a message";
    }
}
