package io.belfry.testkit.internal.simulation;

import io.belfry.api.admin.Account;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.testkit.internal.simulation.History.Instance;
import io.belfry.testkit.internal.simulation.History.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Holds the registries and the counters of a cluster at rest to each other, and to the history. */
final class AccountChecker {
    private final History history;
    private final Function<BrokerView, List<SubscriptionView>> subscriptions;
    private final List<String> faults = new ArrayList<>();

    AccountChecker(History history, Function<BrokerView, List<SubscriptionView>> subscriptions) {
        this.history = history;
        this.subscriptions = subscriptions;
    }

    List<String> check() {
        for (Run run : history.runs) {
            if (!run.ended) {
                checkRegistry(run);
                checkCounters(run);
            }
        }
        if (!history.hadExpiry && history.runs.stream().noneMatch(run -> run.ended)) {
            expect("Copies handed over and copies incoming", total(Counter.HANDED_OVER), total(Counter.INCOMING));
        }
        return faults;
    }

    private void checkRegistry(Run run) {
        Map<String, SubscriptionView> known = new TreeMap<>();
        subscriptions.apply(run.view).forEach(view -> known.put(view.id(), view));
        List<Instance> open =
                history.instances.stream().filter(Instance::isOpen).toList();
        Set<String> ids = open.stream().map(instance -> instance.id).collect(Collectors.toCollection(TreeSet::new));
        if (!known.keySet().equals(ids)) {
            faults.add("Registries disagree: " + run.member + " knows " + known.keySet() + ", but open are " + ids);
        }
        for (Instance instance : open) {
            SubscriptionView view = known.get(instance.id);
            if (view != null && instance.run.equals(run)) {
                checkAccount(instance, view.account().orElseThrow());
            }
        }
    }

    private void checkAccount(Instance instance, Account account) {
        long dropped = account.dropped().values().stream().mapToLong(n -> n).sum();
        expect("Delivered to and heard by " + instance, account.delivered(), instance.hearings.size());
        expect("The backlog of " + instance + " and nothing", account.backlog(), 0);
        if (instance.spreadAt == History.NEVER) {
            faults.add("The registration of " + instance + " never spread");
        }
        if (!instance.application.isCustom()) {
            expect("Dropped for and told to " + instance, dropped, instance.missed);
        }
        if (!history.hadOutage && !instance.application.picksOne()) {
            long due = history.publications.stream()
                    .filter(event -> event.at > instance.spreadAt && instance.wants(event))
                    .count();
            if (account.delivered() + dropped < due) {
                faults.add("Lost without a word: " + instance + " was due " + due + " events, and has " + account);
            }
        }
    }

    private void checkCounters(Run run) {
        Map<Counter, Long> counts = run.view.counters();
        long in = 0;
        long out = 0;
        for (Map.Entry<Counter, Long> count : counts.entrySet()) {
            switch (count.getKey()) {
                case CHOSEN, INCOMING -> in += count.getValue();
                case DELIVERED, FORWARDED, HANDED_OVER -> out += count.getValue();
                default -> out += count.getKey().isDrop() ? count.getValue() : 0;
            }
        }
        expect("Copies into and out of " + run.member + " " + counts, in, out);
        long heard = history.instances.stream()
                .filter(instance -> instance.run.equals(run))
                .mapToLong(instance -> instance.hearings.size())
                .sum();
        expect("Delivered and heard on " + run.member, run.count(Counter.DELIVERED), heard);
    }

    private long total(Counter counter) {
        return history.runs.stream().mapToLong(run -> run.count(counter)).sum();
    }

    private void expect(String what, long one, long other) {
        if (one != other) {
            faults.add("Unbalanced: " + what + ": " + one + " and " + other);
        }
    }
}
