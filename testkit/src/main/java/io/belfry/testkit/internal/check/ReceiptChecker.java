package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.SignalFact.Settled;

/**
 * Checks that an at-least-once event whose receipt succeeded reached every group whose subscription had spread, reachable or not. The
 * only exceptions are the unreachable instances and ended groups that the receipt names.
 */
record ReceiptChecker(Notifications notifications, Findings findings) {
    void check() {
        for (ObservedPublish event : notifications.recentPublications) {
            Settled receipt = event.receipt;
            if (receipt != null && event.isReliable() && event.publish.succeeded()) {
                notifications.recentInstances.stream()
                        .filter(instance -> instance.wants(event) && !event.served(instance, event.settledAt()))
                        .forEach(instance -> check(event, receipt, instance));
            }
        }
    }

    private void check(ObservedPublish event, Settled receipt, ObservedInstance instance) {
        if (instance.spreadAt() > Math.min(event.at(), instance.closingAt)
                || !isKnown(instance, event)
                || isForgotten(instance, event)
                || receipt.missed().contains(instance.broker.member())) {
            return;
        }
        boolean shares = instance.application.picksOne();
        if (instance.closingAt > event.settledAt()) {
            if (shares || event.reached(instance.broker) || !receipt.missed().contains(instance.subscription)) {
                findings.lost("Confirmed without an open instance: " + instance + " and " + event);
            }
        } else if (shares && event.at() < successorDueAt(instance) && isRemembered(instance, event)) {
            if (hasSuccessorInTime(instance, event)) {
                findings.lost("Confirmed without a group that had a successor in time: " + instance + " and " + event);
            } else if (event.sentBy() < successorDueAt(instance)
                    && !receipt.missed().contains(instance.application.group())) {
                findings.lost(
                        "Confirmed without a group whose instance had just closed: " + instance + " and " + event);
            }
        }
    }

    /** Whether it had spread to the publisher or, if that started later, to every member that then ran. */
    private boolean isKnown(ObservedInstance instance, ObservedPublish event) {
        if (instance.spreadTo.contains(event.broker.id)
                || (instance.spreadAt() < notifications.restedAt && event.broker.bornAfter < notifications.restedAt)) {
            return true;
        }
        return event.broker.bornAfter > instance.spreadAt()
                && (event.reached(instance.broker)
                        || notifications.lifetimes.brokers().stream()
                                .filter(broker ->
                                        broker.bornAfter < instance.spreadAt() && broker.endingAt > instance.spreadAt())
                                .allMatch(broker -> instance.spreadTo.contains(broker.id)));
    }

    /** A member's subscriptions end for those who have not reached it for the whole grace period. */
    private boolean isForgotten(ObservedInstance instance, ObservedPublish event) {
        return notifications.runConditions.hadExpiry() && !event.reached(instance.broker);
    }

    /** Whether the publisher can know of a closed instance: it knew it itself, or has reached a member that did. */
    private boolean isRemembered(ObservedInstance instance, ObservedPublish event) {
        return instance.spreadTo.contains(event.broker.id)
                || notifications.lifetimes.brokers().stream()
                        .anyMatch(broker -> instance.spreadTo.contains(broker.id)
                                && broker.endingAt > event.settledAt()
                                && event.reached(broker));
    }

    private boolean hasSuccessorInTime(ObservedInstance closed, ObservedPublish event) {
        return notifications.recentInstances.stream()
                .anyMatch(next -> next.audience().equals(closed.audience())
                        && next.wants(event)
                        && next.spreadTo.contains(event.broker.id)
                        && next.spreadAt() < successorDueAt(closed)
                        && next.closingAt > event.settledAt()
                        && !isForgotten(next, event));
    }

    private long successorDueAt(ObservedInstance closed) {
        return closed.closingAt + notifications.runConditions.absenceLimit().toNanos();
    }
}
