package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.QueueFact.Enqueue;
import io.belfry.testkit.internal.history.QueueFact.Got;
import io.belfry.testkit.internal.history.QueueFact.Lease;
import io.belfry.testkit.internal.history.QueueFact.Posted;
import io.belfry.testkit.internal.history.QueueFact.Totals;
import io.belfry.testkit.internal.history.QueueFact.Trim;
import io.belfry.testkit.internal.history.QueueFact.Trimmed;
import io.belfry.testkit.internal.history.TestTopic;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that each topic's messages come out in order or are still held, that nothing else comes out, and that its totals agree. */
record TopicChecker(History history, CommitOrder order, boolean drained, Findings findings) {
    /**
     * An entry that was received at some time between {@code after} and {@code before}.
     *
     * @param first whether it had surely not come out before
     */
    private record Arrival(String entry, long message, boolean first, long after, long before) {}

    void check() {
        Map<TestTopic, List<Arrival>> arrivals = arrivals();
        Map<TestTopic, Totals> accounts =
                history.lastBy(Totals.class, line -> line.fact().topic());
        for (TestTopic topic : TestTopic.values()) {
            Map<Long, Operation<?>> sent = sentTo(topic);
            List<Arrival> out = arrivals.getOrDefault(topic, List.of());
            Set<Long> seen = checkArrivals(topic, sent, out);
            checkOrder(topic, sent, out);
            List<Operation<?>> owed = sent.values().stream()
                    .filter(send -> (send.succeeded() || topic == TestTopic.CHANGES) && !seen.contains(send.id()))
                    .toList();
            if (drained) {
                owed.forEach(send -> findings.lost("Lost message: " + send + " never came out of " + topic.word()));
            }
            checkAccount(accounts.getOrDefault(topic, new Totals(topic, 0, 0, 0, 0)), sent, out, owed.size());
        }
    }

    /** The messages sent to a topic. Those of one client are in the order in which they must come out. */
    private Map<Long, Operation<?>> sentTo(TestTopic topic) {
        Map<Long, Operation<?>> sent = new LinkedHashMap<>();
        if (topic == TestTopic.CHANGES) {
            order.commits.values().forEach(commit -> sent.put(commit.id(), commit));
        }
        history.operations(Enqueue.class).values().stream()
                .filter(enqueue -> enqueue.call().topic() == topic && !enqueue.failed())
                .forEach(enqueue -> sent.put(enqueue.id(), enqueue));
        return sent;
    }

    private Map<TestTopic, List<Arrival>> arrivals() {
        Map<TestTopic, List<Arrival>> arrivals = new EnumMap<>(TestTopic.class);
        Map<Long, Operation<Lease>> leases = history.operations(Lease.class);
        for (HistoryLine<Got> line : history.lines(Got.class)) {
            Got got = line.fact();
            Operation<Lease> lease = requireNonNull(leases.get(got.lease()));
            arrivals.computeIfAbsent(lease.call().topic(), unused -> new ArrayList<>())
                    .add(new Arrival(got.entry(), got.message(), got.receives() == 1, lease.beganAt(), line.at()));
        }
        Set<String> posted = new HashSet<>();
        for (HistoryLine<Posted> line : history.lines(Posted.class)) {
            Posted post = line.fact();
            arrivals.computeIfAbsent(TestTopic.HOOKS, unused -> new ArrayList<>())
                    .add(new Arrival(post.entry(), post.message(), posted.add(post.entry()), line.at(), line.at()));
        }
        return arrivals;
    }

    /** Returns the messages that came out. Only an alarm may make two entries, since its binding retries after an unknown outcome. */
    private Set<Long> checkArrivals(TestTopic topic, Map<Long, Operation<?>> sent, List<Arrival> out) {
        Map<Long, String> entries = new HashMap<>();
        for (Arrival arrival : out) {
            if (!sent.containsKey(arrival.message)) {
                findings.broken("Invented: " + topic.word() + " gave message " + arrival.message
                        + ", which failed or was never sent");
            }
            String earlier = entries.put(arrival.message, arrival.entry);
            if (earlier != null) {
                findings.repeated();
                if (!earlier.equals(arrival.entry) && topic != TestTopic.ALARMS) {
                    findings.broken("Appended twice: message " + arrival.message + " in " + topic.word());
                }
            }
        }
        return entries.keySet();
    }

    private void checkOrder(TestTopic topic, Map<Long, Operation<?>> sent, List<Arrival> out) {
        Map<Long, Arrival> firsts = new HashMap<>();
        out.stream().filter(Arrival::first).forEach(arrival -> firsts.putIfAbsent(arrival.message, arrival));
        Map<String, Arrival> lastToStart = new HashMap<>();
        for (Operation<?> send : sent.values()) {
            Arrival arrival = firsts.get(send.id());
            // An alarm that was not confirmed may have been given up, and appended by a try that was still under way.
            if (arrival == null || (topic == TestTopic.ALARMS && !send.succeeded())) {
                continue;
            }
            String stream = topic == TestTopic.CHANGES ? "" : send.start().client();
            Arrival older = lastToStart.get(stream);
            if (older != null && arrival.before < older.after && !mayHaveBeenGivenBack(topic, older, arrival, sent)) {
                findings.broken("Out of order: " + topic.word() + " gave " + send + " before message " + older.message);
            }
            if (older == null || arrival.after > older.after) {
                lastToStart.put(stream, arrival);
            }
        }
    }

    /** Whether a list that could not read what it had leased may have hidden the older message while the later one came out. */
    private boolean mayHaveBeenGivenBack(TestTopic topic, Arrival older, Arrival later, Map<Long, Operation<?>> sent) {
        long sentAt = requireNonNull(sent.get(older.message)).beganAt();
        return history.operations(Lease.class).values().stream()
                .filter(lease ->
                        lease.call().topic() == topic && lease.beganAt() < later.before && lease.endedAt() > sentAt)
                .flatMap(lease -> lease.answer(Fact.Undone.class).stream())
                .anyMatch(undone -> undone.why().contains("are given back"));
    }

    private void checkAccount(Totals totals, Map<Long, Operation<?>> sent, List<Arrival> out, long owed) {
        TestTopic topic = totals.topic();
        String name = "the topic " + topic.word();
        if (totals.discarded() > 0) {
            findings.lost("Expired or dropped: " + totals.discarded() + " entries of " + name);
        }
        if (totals.pushed() != totals.held() + totals.deleted() + totals.discarded()) {
            findings.broken("Unbalanced: " + totals);
        }
        long entries = out.stream().map(Arrival::entry).distinct().count();
        within(
                "Pushed to " + name,
                totals.pushed(),
                entries + owed,
                topic == TestTopic.ALARMS ? Long.MAX_VALUE : sent.size());
        within("Held by " + name, totals.held(), owed, drained || topic == TestTopic.HOOKS ? 0 : Long.MAX_VALUE);
        if (topic == TestTopic.HOOKS) {
            within("Deleted from " + name, totals.deleted(), entries, entries);
            return;
        }
        List<Operation<Trim>> trims = history.operations(Trim.class).values().stream()
                .filter(trim -> trim.call().topic() == topic && !trim.failed())
                .toList();
        long sure = trims.stream()
                .filter(trim ->
                        trim.answer(Trimmed.class).filter(Trimmed::deleted).isPresent())
                .count();
        long unknown = trims.stream().filter(trim -> !trim.succeeded()).count();
        within("Deleted from " + name, totals.deleted(), sure, Math.min(entries, sure + unknown));
    }

    private void within(String what, long count, long least, long most) {
        if (count < least) {
            findings.unsettled("Unbalanced: " + what + ": " + count + ", but the clients know of " + least);
        } else if (count > most) {
            findings.unsettled("Unbalanced: " + what + ": " + count + ", but the clients allow for " + most);
        }
    }
}
