package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.History.NEVER;

import io.belfry.api.admin.Counter;
import io.belfry.testkit.internal.check.ClientLifetimes.Broker;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.SignalFact.Accounted;
import io.belfry.testkit.internal.history.SignalFact.Counted;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks that the registries and counters of an idle cluster agree with each other and with the history. */
record AccountChecker(Notifications notifications, Findings findings) {
    void check() {
        History history = notifications.history;
        Map<Broker, Counted> surveys =
                history.lastBy(Counted.class, line -> notifications.lifetimes.brokerOf(line.client()));
        List<ObservedInstance> open = notifications.recentInstances.stream()
                .filter(ObservedInstance::isOpen)
                .toList();
        Collection<Broker> brokers = notifications.lifetimes.brokers();
        for (Broker broker : brokers) {
            Counted survey = surveys.get(broker);
            if (broker.isRunning() && survey == null) {
                findings.unsettled("Unanswered: " + broker.host + " has given no counters");
            } else if (broker.isRunning() && survey != null) {
                checkRegistry(broker, survey, open);
                checkCounters(broker, survey);
            }
        }
        Map<Long, Accounted> accounts =
                history.lastBy(Accounted.class, line -> line.fact().instance());
        for (ObservedInstance instance : open) {
            long id = instance.subscribe.id();
            checkAccount(instance, accounts.getOrDefault(id, new Accounted(id, 0, 0, 0)));
        }
        if (!notifications.runConditions.hadExpiry()) {
            checkLossesAreTold();
            if (brokers.stream().allMatch(Broker::isRunning)) {
                findings.balance(
                        "Copies handed over and copies incoming",
                        total(surveys.values(), Counter.HANDED_OVER),
                        total(surveys.values(), Counter.INCOMING));
            }
        }
    }

    private void checkRegistry(Broker broker, Counted survey, List<ObservedInstance> open) {
        Set<String> ids = open.stream().map(each -> each.subscription).collect(Collectors.toCollection(TreeSet::new));
        if (!ids.equals(Set.copyOf(survey.known()))) {
            findings.unsettled(
                    "Registries disagree: " + broker.host + " knows " + survey.known() + ", but open are " + ids);
        }
    }

    private void checkAccount(ObservedInstance instance, Accounted account) {
        findings.balance("Delivered to and heard by " + instance, account.delivered(), instance.hearings.size());
        findings.balance("The backlog of " + instance + " and nothing", account.backlog(), 0);
        if (!instance.application.isCustom()) {
            findings.balance(
                    "Dropped for and told to " + instance, account.dropped(), instance.missedSince(Long.MIN_VALUE));
        }
        if (!notifications.runConditions.hadOutage() && !instance.application.picksOne()) {
            long due = notifications.publications.values().stream()
                    .filter(event -> event.at() > instance.spreadAt() && instance.wants(event))
                    .count();
            if (account.delivered() + account.dropped() < due) {
                findings.unsettled(
                        "Lost without a word: " + instance + " was due " + due + " events, and has " + account);
            }
        }
    }

    /** Checks that listeners were told of losses. Closed instances and ended publishers are skipped, since their counts are gone. */
    private void checkLossesAreTold() {
        notifications.recentInstances.stream()
                .filter(instance -> !instance.application.isCustom())
                .collect(Collectors.groupingBy(ObservedInstance::audience))
                .values()
                .stream()
                .filter(audience -> audience.stream().allMatch(ObservedInstance::isOpen))
                .forEach(this::checkLossesAreTold);
    }

    private void checkLossesAreTold(List<ObservedInstance> audience) {
        List<ObservedPublish> lost = notifications.recentPublications.stream()
                .filter(event -> !event.isReliable() && event.publish.succeeded() && event.broker.isRunning())
                .filter(event -> audience.stream().anyMatch(each -> each.isDue(event) && !event.served(each, NEVER)))
                .toList();
        long told = audience.stream()
                .mapToLong(each -> each.missedSince(notifications.restedAt))
                .sum();
        if (told < lost.size()) {
            findings.unsettled("Lost without a word: " + audience + " was told of " + told + ", and missed "
                    + lost.size() + ", such as " + lost.get(0));
        }
    }

    private void checkCounters(Broker broker, Counted survey) {
        long in = 0;
        long out = 0;
        for (Counter counter : Counter.values()) {
            long count = count(survey, counter);
            switch (counter) {
                case CHOSEN, INCOMING -> in += count;
                case DELIVERED, FORWARDED, HANDED_OVER -> out += count;
                default -> out += counter.isDrop() ? count : 0;
            }
        }
        findings.balance("Copies into and out of " + broker.host + " " + survey.counters(), in, out);
        if (!notifications.runConditions.hadOtherListeners()) {
            long heard = notifications.instances.values().stream()
                    .filter(instance -> instance.broker.equals(broker))
                    .mapToLong(instance -> instance.hearings.size())
                    .sum();
            findings.balance("Delivered and heard on " + broker.host, count(survey, Counter.DELIVERED), heard);
        }
    }

    private static long total(Collection<Counted> surveys, Counter counter) {
        return surveys.stream().mapToLong(survey -> count(survey, counter)).sum();
    }

    private static long count(Counted survey, Counter counter) {
        return survey.counters().getOrDefault(counter.word(), 0L);
    }
}
