package io.belfry.testkit.internal.check;

import static java.util.Objects.requireNonNull;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.Operation;
import io.belfry.testkit.internal.history.OwnerFact;
import io.belfry.testkit.internal.workload.OwnerClient;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks that a key has one owner at a time and its events keep their order, and that an exclusive group has one active
 * instance. Only members that cannot reach each other may each have an owner, and never under {@code exclusive}.
 */
final class OwnerChecker {
    private static final class Instance {
        final String policy;
        final String host;
        final long endsAt;
        final String name;
        int keys;
        long token;
        boolean left;

        Instance(HistoryLine<OwnerFact.Joined> line, ClientLifetimes lifetimes) {
            policy = line.fact().policy();
            host = line.host();
            endsAt = lifetimes.brokerOf(line.client()).endingAt;
            name = "instance " + line.fact().instance() + " of " + policy + " on " + host;
        }

        boolean isExclusive() {
            return policy.equals(OwnerClient.EXCLUSIVE);
        }
    }

    private final History history;
    private final ClientLifetimes lifetimes;
    private final Findings findings;
    private final Separations separations;
    private final Map<Long, Operation<OwnerFact.Issue>> events;
    private final Map<Long, Instance> instances = new HashMap<>();

    /** Those that have keys. */
    private final Set<Instance> owners = new LinkedHashSet<>();

    /** By event, the instance that had it last, and when it was first handled. */
    private final Map<Long, Instance> handlers = new HashMap<>();

    private final Map<Long, Long> firstHandled = new HashMap<>();

    /** For each publisher, group, key and guarantee, the latest event that has been handled. */
    private final Map<List<Object>, Long> latest = new HashMap<>();

    private long lastToken;

    OwnerChecker(History history, ClientLifetimes lifetimes, Findings findings) {
        this.history = history;
        this.lifetimes = lifetimes;
        this.findings = findings;
        separations = new Separations(history, lifetimes);
        events = history.operations(OwnerFact.Issue.class);
    }

    void check() {
        for (HistoryLine<?> line : history.lines()) {
            if (line.fact() instanceof OwnerFact.Joined joined) {
                instances.put(
                        joined.instance(),
                        new Instance(new HistoryLine<>(line.at(), line.client(), joined), lifetimes));
            } else if (line.fact() instanceof OwnerFact.Told told) {
                onTold(instance(told.instance()), told, line.at());
            } else if (line.fact() instanceof OwnerFact.Handled handled) {
                onHandled(instance(handled.instance()), requireNonNull(events.get(handled.event())), line.at());
            } else if (line.fact() instanceof OwnerFact.Left left) {
                onLeft(instance(left.instance()));
            }
        }
        for (Operation<OwnerFact.Issue> event : events.values()) {
            if (event.succeeded()
                    && event.call().reliable()
                    && firstHandled.getOrDefault(event.id(), History.NEVER) > event.endedAt()) {
                findings.lost("Confirmed but not handled: " + event);
            }
        }
        checkFencing();
    }

    private void onTold(Instance instance, OwnerFact.Told told, long at) {
        if (instance.left || (told.lost() & ~instance.keys) != 0 || (told.gained() & instance.keys) != 0) {
            findings.broken(
                    "Told out of turn: " + instance.name + " has the keys " + instance.keys + ", and heard " + told);
        }
        instance.keys = (instance.keys & ~told.lost()) | told.gained();
        owners.removeIf(owner -> owner.keys == 0 || owner.endsAt < at);
        if (instance.keys != 0) {
            owners.add(instance);
        }
        if (instance.isExclusive() && told.gained() != 0) {
            if (told.token() <= lastToken) {
                findings.broken("A fencing token that does not rise: " + instance.name + " got " + told.token()
                        + " after " + lastToken);
            }
            instance.token = told.token();
            lastToken = Math.max(lastToken, told.token());
        }
        checkAlone(instance, told.gained(), at);
    }

    /** A frozen holder cannot hear that its lease has run out, and may be in the middle of an event. Its token fences it. */
    private void checkAlone(Instance instance, int keys, long at) {
        for (Instance other : owners) {
            if (!other.equals(instance)
                    && other.policy.equals(instance.policy)
                    && (other.keys & keys) != 0
                    && other.endsAt > at
                    && instance.endsAt > at) {
                boolean allowed = instance.isExclusive()
                        ? separations.wasFrozen(other.token < instance.token ? other.host : instance.host, at)
                        : separations.anyDuring(at, at);
                if (!allowed) {
                    findings.broken((instance.isExclusive() ? "Two active instances: " : "Two owners of a key: ")
                            + instance.name + " and " + other.name + " at " + at);
                }
            }
        }
    }

    private void onHandled(Instance instance, Operation<OwnerFact.Issue> event, long at) {
        OwnerFact.Issue issue = event.call();
        if (instance.left || !issue.policy().equals(instance.policy) || (instance.keys & (1 << issue.key())) == 0) {
            findings.broken("Handled without its key: " + instance.name + " had " + event);
        }
        checkAlone(instance, 1 << issue.key(), at);
        boolean apart = separations.anyDuring(event.beganAt(), at);
        Instance earlier = handlers.put(event.id(), instance);
        if (earlier != null) {
            findings.repeated();
            if (!issue.reliable() || !(apart || earlier.endsAt < at)) {
                findings.broken("Handled twice: " + event + " by " + earlier.name + " and " + instance.name);
            }
            return;
        }
        firstHandled.put(event.id(), at);
        long newest = latest.merge(
                List.of(event.start().client(), issue.policy(), issue.key(), issue.reliable()), event.id(), Math::max);
        // What is confirmed keeps its order even in a partition, since a new owner gets all that the old one has not
        // confirmed.
        if (newest > event.id() && (!apart || (issue.reliable() && event.succeeded()))) {
            findings.broken(
                    "Out of order: " + instance.name + " had " + event + " after event " + newest + " was handled");
        }
    }

    private void onLeft(Instance instance) {
        if (instance.keys != 0) {
            findings.broken("Closed without a word: " + instance.name + " still has the keys " + instance.keys);
        }
        instance.left = true;
    }

    private void checkFencing() {
        long highest = 0;
        for (OwnerFact.Fenced commit : history.lines(OwnerFact.Fenced.class).stream()
                .map(HistoryLine::fact)
                .sorted(Comparator.comparingLong(OwnerFact.Fenced::revision))
                .toList()) {
            if (commit.token() < highest) {
                findings.broken("Not fenced: revision " + commit.revision() + " has the token " + commit.token()
                        + ", after " + highest);
            }
            highest = Math.max(highest, commit.token());
        }
    }

    private Instance instance(long id) {
        return requireNonNull(instances.get(id));
    }
}
