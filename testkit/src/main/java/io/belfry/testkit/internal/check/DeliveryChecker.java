package io.belfry.testkit.internal.check;

import static io.belfry.testkit.internal.history.History.NEVER;

import io.belfry.testkit.internal.check.ObservedPublish.Hearing;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.SignalFact.Heard;
import io.belfry.testkit.internal.history.SignalFact.Settled;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks what listeners received, and what receipts said, against the delivery guarantees. */
record DeliveryChecker(Notifications notifications, Findings findings) {
    void check() {
        notifications.instances.values().forEach(this::checkInstance);
        for (ObservedPublish event : notifications.publications.values()) {
            checkSharing(event);
            if (event.receipt != null) {
                checkReceipt(event, event.receipt);
            }
        }
        notifications.recentPublications.forEach(this::checkNobodyIsLeftOut);
    }

    private void checkInstance(ObservedInstance instance) {
        RunConditions runConditions = notifications.runConditions;
        Set<ObservedPublish> seen = new HashSet<>();
        Map<List<Object>, Long> latest = new HashMap<>();
        for (HistoryLine<Heard> hearing : instance.hearings) {
            ObservedPublish event =
                    notifications.publications.get(hearing.fact().event());
            if (event == null || !isCopyOf(event, hearing.fact())) {
                findings.broken("Invented: " + instance + " heard " + hearing.fact());
                continue;
            }
            if (!instance.wants(event) || hearing.at() > instance.closedAt || event.publish.failed()) {
                findings.broken("Misrouted: " + instance + " heard " + event);
            }
            // Duplicate detection is lost when a member gives up on another, or when a forwarding member dies.
            boolean custom = instance.application.isCustom();
            boolean mayRepeat =
                    event.isReliable() && (runConditions.hadExpiry() || (custom && event.wasPerhapsChosenAnew()));
            if (!seen.add(event) && !mayRepeat) {
                findings.broken("Repeated: " + instance + " heard " + event + " twice");
            }
            // The member that runs a custom selector changes as instances come and go, and events on different routes
            // keep no order.
            if (!event.wasPerhapsChosenAnew() && (!custom || event.at() > runConditions.calmFrom())) {
                // In a handover, keys that do not move go before those that do. A singleton's filter can part its keys
                // in two.
                int key = switch (instance.application.policy()) {
                    case "by-key:/key" -> event.call().key();
                    case "singleton" -> event.call().key() % 2;
                    default -> 0;
                };
                List<Object> stream = List.of(
                        event.publish.start().client(),
                        event.call().priority(),
                        event.call().guarantee(),
                        key);
                Long before = latest.put(stream, event.publish.id());
                if (before != null && before > event.publish.id()) {
                    findings.broken("Out of order: " + instance + " heard " + event + " after event " + before);
                }
            }
        }
    }

    private static boolean isCopyOf(ObservedPublish event, Heard heard) {
        return heard.content() == event.call().content()
                && (event.receipt == null || heard.eventId().equals(event.receipt.eventId()));
    }

    private void checkSharing(ObservedPublish event) {
        Set<Object> served = new HashSet<>();
        for (Hearing each : event.hearings) {
            if (!served.add(each.by().audience())) {
                findings.repeated();
                if (!event.isReliable() && each.by().application.picksOne()) {
                    findings.broken("Repeated: group " + each.by().application.group() + " heard " + event + " twice");
                }
            }
        }
    }

    private void checkReceipt(ObservedPublish event, Settled receipt) {
        if (event.isReliable() && event.publish.succeeded()) {
            long confirmed = event.hearings.stream()
                    .filter(each -> each.at() < event.settledAt())
                    .map(each -> each.by().audience())
                    .distinct()
                    .count();
            if (confirmed < receipt.chosen()) {
                findings.lost(
                        "Confirmed but not heard: " + event + " reached " + confirmed + " of " + receipt.chosen());
            }
        }
        boolean calm = event.at() > notifications.runConditions.calmFrom();
        if (!event.publish.succeeded()
                && (calm || (!notifications.runConditions.hadOutage() && !blamesTheClosed(receipt)))) {
            findings.broken("Not delivered, though every member was up: " + event + ": " + receipt.why());
        }
    }

    private boolean blamesTheClosed(Settled receipt) {
        return notifications.instances.values().stream()
                .anyMatch(instance -> !instance.isOpen()
                        && (receipt.blamed().contains(instance.subscription) || instance.application.isCustom()));
    }

    private void checkNobodyIsLeftOut(ObservedPublish event) {
        boolean calm = event.at() > notifications.runConditions.calmFrom();

        for (ObservedInstance instance : notifications.recentInstances) {
            if (calm && instance.isOpen() && instance.wants(event) && !event.served(instance, NEVER)) {
                findings.lost("Left out after healing: " + instance + " and " + event);
            }
        }
    }
}
