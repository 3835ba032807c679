package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.RunFact;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the checkers make of a history.
 *
 * @param broken what no later fact can make good
 * @param unsettled what is a broken promise only if the cluster has had time to come to rest
 * @param lost how many acknowledged events, commits and messages are gone
 * @param repeated how many deliveries came after the first
 */
public record HistoryVerdict(List<String> broken, List<String> unsettled, long lost, long repeated) {
    /** All that is wrong with a history of notifications alone, which has ended at rest. */
    public static List<String> onNotifications(History history, RunConditions runConditions) {
        Findings findings = new Findings();
        checkNotifications(history, runConditions, findings);
        return findings.verdict().faults();
    }

    /**
     * Checks a history of real nodes, whose clients have paused and surveyed them.
     *
     * @param drained whether consumers have emptied every topic
     */
    public static HistoryVerdict of(History history, boolean drained) {
        Findings findings = new Findings();
        ClientLifetimes lifetimes = checkNotifications(history, RunConditions.REAL, findings);
        checkStorage(history, lifetimes, drained, findings);
        new OwnerChecker(history, lifetimes, findings).check();
        return findings.verdict();
    }

    /** All that is wrong with a history of trees and topics alone, which has ended with every topic emptied. */
    public static List<String> onStorage(History history) {
        Findings findings = new Findings();
        ClientLifetimes lifetimes = new ClientLifetimes(history);
        new ClientChecker(history, lifetimes, findings).check();
        checkStorage(history, lifetimes, true, findings);
        return findings.verdict().faults();
    }

    /** All that is wrong with a history of keys and their owners alone, which has ended at rest. */
    public static List<String> onOwners(History history) {
        Findings findings = new Findings();
        ClientLifetimes lifetimes = new ClientLifetimes(history);
        new ClientChecker(history, lifetimes, findings).check();
        new OwnerChecker(history, lifetimes, findings).check();
        return findings.verdict().faults();
    }

    /** Checks the deliveries of real nodes since a moment after which no fault was injected and no subscription changed. */
    public static List<String> onCalm(History history, long from) {
        History unrested = new History(history.lines().stream()
                .filter(line -> !(line.fact() instanceof RunFact.Rested && line.at() > from))
                .toList());
        Findings findings = new Findings();
        new DeliveryChecker(
                        new Notifications(
                                unrested, new RunConditions(true, false, true, from, RunConditions.REAL_ABSENCE_LIMIT)),
                        findings)
                .check();
        return findings.verdict().faults();
    }

    public List<String> faults() {
        return Stream.concat(broken.stream(), unsettled.stream()).toList();
    }

    private static ClientLifetimes checkNotifications(History history, RunConditions runConditions, Findings findings) {
        Notifications notifications = new Notifications(history, runConditions);
        new DeliveryChecker(notifications, findings).check();
        new ReceiptChecker(notifications, findings).check();
        new PolicyChecker(notifications, findings).check();
        new AccountChecker(notifications, findings).check();
        new ClientChecker(history, notifications.lifetimes, findings).check();
        return notifications.lifetimes;
    }

    private static void checkStorage(History history, ClientLifetimes lifetimes, boolean drained, Findings findings) {
        CommitOrder order = new CommitOrder(history, findings);
        new CommitChecker(history, order, findings).check();
        new ChainChecker(history, lifetimes, order, findings).check();
        new LeaseChecker(history, findings).check();
        new TopicChecker(history, order, drained, findings).check();
        new LedgerChecker(history, drained, findings).check();
        new ReplicaChecker(history, order, findings).check();
    }
}
