package io.belfry.testkit.internal.simulation;

import io.belfry.api.Event;
import io.belfry.api.PublishException;
import io.belfry.testkit.internal.simulation.History.Hearing;
import io.belfry.testkit.internal.simulation.History.Instance;
import io.belfry.testkit.internal.simulation.History.Publication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds what listeners heard, and what receipts said, to the promises. */
final class DeliveryChecker {
    private record Heard(Instance by, long at) {}

    private final History history;
    private final List<String> faults = new ArrayList<>();
    private final Map<Publication, List<Heard>> heard = new HashMap<>();

    DeliveryChecker(History history) {
        this.history = history;
    }

    List<String> check() {
        history.instances.forEach(this::checkInstance);
        for (Publication event : history.publications) {
            List<Heard> hearers = heard.getOrDefault(event, List.of());
            checkSharing(event, hearers);
            checkReceipt(event, hearers);
            if (event.at > history.calmFrom) {
                checkNobodyIsLeftOut(event, hearers);
            }
        }
        return faults;
    }

    private void checkInstance(Instance instance) {
        Set<Integer> seen = new HashSet<>();
        Map<List<Object>, Integer> latest = new HashMap<>();
        for (Hearing hearing : instance.hearings) {
            Publication event = published(hearing);
            if (event == null) {
                faults.add("Invented: " + instance + " heard " + hearing.event().notification());
                continue;
            }
            heard.computeIfAbsent(event, unused -> new ArrayList<>()).add(new Heard(instance, hearing.at()));
            if (!instance.wants(event) || hearing.at() > instance.closedAt) {
                faults.add("Misrouted: " + instance + " heard " + event);
            }
            // A member that gave up on another, or a forwarder that died, takes its record of repeats with it.
            boolean custom = instance.application.isCustom();
            if (!seen.add(hearing.number()) && !(event.isReliable() && (history.hadExpiry || custom))) {
                faults.add("Repeated: " + instance + " heard " + event + " twice");
            }
            // The member that runs a custom selector changes as instances come and go, and two ways keep no order.
            if (!hearing.perhapsChosenAnew() && (!custom || event.at > history.calmFrom)) {
                Integer before = latest.put(List.of(event.run, event.priority, event.guarantee), hearing.number());
                if (before != null && before > hearing.number()) {
                    faults.add("Out of order: " + instance + " heard " + event + " after event " + before);
                }
            }
        }
    }

    private @Nullable Publication published(Hearing hearing) {
        if (hearing.number() < 0 || hearing.number() >= history.publications.size()) {
            return null;
        }
        Publication event = history.publications.get(hearing.number());
        Event<?> got = hearing.event();
        boolean same = got.notification().equals(event.signal)
                && got.priority() == event.priority
                && got.guarantee() == event.guarantee
                && got.publisherId().equals(event.run.member)
                && (event.receipt == null || got.id().equals(event.receipt.eventId()));
        return same ? event : null;
    }

    private void checkSharing(Publication event, List<Heard> hearers) {
        Set<Application> served = new HashSet<>();
        for (Heard each : hearers) {
            Application application = each.by().application;
            if (!event.isReliable() && application.picksOne() && !served.add(application)) {
                faults.add("Repeated: group " + application.group() + " heard " + event + " twice");
            }
        }
    }

    private void checkReceipt(Publication event, List<Heard> hearers) {
        if (event.settledAt == History.NEVER && !event.run.ended) {
            faults.add("Unanswered: the receipt of " + event + " never completed");
        }
        if (event.isReliable() && event.receipt != null) {
            long confirmed = hearers.stream()
                    .filter(each -> each.at() < event.settledAt)
                    .<Object>map(each -> each.by().application.picksOne() ? each.by().application : each.by())
                    .distinct()
                    .count();
            if (confirmed < event.receipt.chosen()) {
                faults.add("Confirmed but not heard: " + event + " reached " + confirmed + " of " + event.receipt);
            }
        }
        if (event.failure != null && !history.hadOutage && !blamesTheClosed(event.failure)) {
            faults.add("Not delivered, though every member was up: " + event + ": " + event.failure.getMessage());
        }
    }

    private boolean blamesTheClosed(PublishException failure) {
        return history.instances.stream()
                .anyMatch(instance -> !instance.isOpen()
                        && (failure.unconfirmed().contains(instance.id) || instance.application.isCustom()));
    }

    private void checkNobodyIsLeftOut(Publication event, List<Heard> hearers) {
        for (Instance instance : history.instances) {
            boolean served = hearers.stream()
                    .anyMatch(each -> instance.application.picksOne()
                            ? each.by().application.equals(instance.application)
                            : each.by().equals(instance));
            if (instance.isOpen() && instance.wants(event) && !served) {
                faults.add("Left out after healing: " + instance + " and " + event);
            }
        }
    }
}
