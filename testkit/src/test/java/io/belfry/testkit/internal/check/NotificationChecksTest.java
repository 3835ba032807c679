package io.belfry.testkit.internal.check;

import static io.belfry.api.Guarantee.AT_LEAST_ONCE;
import static io.belfry.api.Guarantee.AT_MOST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.testkit.internal.history.CallOutcome;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.HistoryLine;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.SignalFact.Accounted;
import io.belfry.testkit.internal.history.SignalFact.Closed;
import io.belfry.testkit.internal.history.SignalFact.Closing;
import io.belfry.testkit.internal.history.SignalFact.Counted;
import io.belfry.testkit.internal.history.SignalFact.Heard;
import io.belfry.testkit.internal.history.SignalFact.Missed;
import io.belfry.testkit.internal.history.SignalFact.Publish;
import io.belfry.testkit.internal.history.SignalFact.Registered;
import io.belfry.testkit.internal.history.SignalFact.Settled;
import io.belfry.testkit.internal.history.SignalFact.Spread;
import io.belfry.testkit.internal.history.SignalFact.Subscribe;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NotificationChecksTest {
    private static final List<String> BOTH = List.of("a", "b");

    private final HistoryBuilder story = new HistoryBuilder();

    @Test
    void aConfirmedEventThatWasHeardPasses() {
        story.b(instance(1, "audit")).a(publish(10, AT_LEAST_ONCE)).b(heard(1, 10));
        story.a(receipt(10, 1)).b(new Accounted(1, 1, 0, 0));
        survey("s1");

        assertThat(deliveries()).isEmpty();
        assertThat(accounts()).isEmpty();
    }

    @Test
    void aConfirmationBeforeTheHearingIsALoss() {
        story.b(instance(1, "audit"))
                .a(publish(10, AT_LEAST_ONCE), receipt(10, 1))
                .b(heard(1, 10));

        assertThat(deliveries()).contains("Confirmed but not heard");
    }

    @Test
    void onlyInACalmMustEveryEventArriveAndEveryReceiptSucceed() {
        story.b(instance(1, "audit")).a(publish(10, AT_LEAST_ONCE));
        story.a(
                new Settled(10, CallOutcome.UNKNOWN, "e10", 0, 0, BOTH, List.of("s1"), List.of(), "late"),
                new RunFact.Rested());

        assertThat(deliveries()).isEmpty();
        assertThat(HistoryVerdict.onCalm(story.history(), Long.MIN_VALUE))
                .map(sentence -> sentence.split(":", 2)[0])
                .containsExactly("Not delivered, though every member was up", "Left out after healing");
    }

    @Test
    void aReceiptMayNotPassOverAnInstanceThatWasKnownAndReachable() {
        story.b(instance(1, "audit")).a(publish(10, AT_LEAST_ONCE), receipt(10, 0));

        assertThat(receipts()).containsExactly("Confirmed without an open instance");
    }

    @Test
    void aSharingGroupThatIsUnreachableIsOwedTheEventWhateverTheReceiptSays() {
        story.b(instance(1, "turns")).a(publish(10, AT_LEAST_ONCE), loneReceipt(10, "s1", "turns"));

        assertThat(receipts()).containsExactly("Confirmed without an open instance");
    }

    @Test
    void anUnreachableInstanceUnderAllIsOwedTheEventUnlessTheReceiptNamesIt() {
        story.b(instance(1, "audit")).a(publish(10, AT_LEAST_ONCE), loneReceipt(10, "s1"));
        assertThat(receipts()).isEmpty();

        story.a(publish(11, AT_LEAST_ONCE), loneReceipt(11));
        assertThat(receipts()).containsExactly("Confirmed without an open instance");
    }

    @Test
    void aReceiptExcusesAMemberByItsOwnNameAndNotByItsHosts() {
        story.b(new RunFact.Started("bx-1f", 0)).b(instance(1, "audit"));
        story.a(publish(10, AT_LEAST_ONCE), loneReceipt(10, "bx"));
        assertThat(receipts()).isEmpty();

        story.a(publish(11, AT_LEAST_ONCE), loneReceipt(11, "b"));
        assertThat(receipts()).containsExactly("Confirmed without an open instance");
    }

    @Test
    void aSharingGroupThatHasJustClosedIsOwedTheEventUnlessTheReceiptSaysThatItEnded() {
        story.b(instance(1, "turns")).b(new Closing(1), new Closed(1));
        story.a(publish(10, AT_LEAST_ONCE), loneReceipt(10, "turns"));
        assertThat(receipts()).isEmpty();

        story.a(publish(11, AT_LEAST_ONCE), loneReceipt(11));
        assertThat(receipts()).containsExactly("Confirmed without a group whose instance had just closed");
    }

    @Test
    void aGroupHasNotEndedIfASuccessorCameInTime() {
        story.b(instance(1, "turns")).b(new Closing(1), new Closed(1)).a(publish(10, AT_LEAST_ONCE));
        story.b(instance(2, "turns")).a(loneReceipt(10, "turns"));

        assertThat(receipts()).containsExactly("Confirmed without a group that had a successor in time");
    }

    @Test
    void anInstanceOnANodeThatWasBeingKilledIsNotOwedTheEvent() {
        story.b(instance(1, "audit")).by(HistoryLine.CONDUCTOR, new RunFact.Ending("b"));
        story.a(publish(10, AT_LEAST_ONCE), receipt(10, 0));

        assertThat(receipts()).isEmpty();
    }

    @Test
    void anEventThatWasNotPublishedOrHasChangedIsInvented() {
        story.b(instance(1, "audit")).a(publish(10, AT_MOST_ONCE)).b(new Heard(1, 10, 99, "e10"), heard(1, 11));

        assertThat(story.verdict((history, findings) -> new DeliveryChecker(notifications(), findings).check())
                        .broken())
                .hasSize(2)
                .allMatch(sentence -> sentence.startsWith("Invented"));
    }

    @Test
    void oneInstanceHearsNothingTwice() {
        story.b(instance(1, "audit")).a(publish(10, AT_LEAST_ONCE)).b(heard(1, 10), heard(1, 10));

        assertThat(deliveries()).containsExactly("Repeated");
    }

    @Test
    void twoInstancesOfAGroupMayShareOnlyAnAtLeastOnceEvent() {
        story.a(instance(1, "turns")).b(instance(2, "turns"));
        story.a(publish(10, AT_LEAST_ONCE), heard(1, 10)).b(heard(2, 10));
        assertThat(deliveries()).isEmpty();

        story.a(publish(11, AT_MOST_ONCE), heard(1, 11)).b(heard(2, 11));
        assertThat(deliveries()).containsExactly("Repeated");
    }

    @Test
    void onePublishersEventsKeepTheirOrder() {
        story.b(instance(1, "audit")).a(publish(10, AT_MOST_ONCE), publish(11, AT_MOST_ONCE));
        story.b(heard(1, 11), heard(1, 10));

        assertThat(deliveries()).containsExactly("Out of order");
    }

    @Test
    void aClosedInstanceHearsNothing() {
        story.b(instance(1, "audit")).a(publish(10, AT_MOST_ONCE)).b(new Closing(1), new Closed(1), heard(1, 10));

        assertThat(deliveries()).containsExactly("Misrouted");
    }

    @Test
    void aLocalInstanceHearsNothingOfAnotherMember() {
        story.b(instance(1, "near")).a(publish(10, AT_MOST_ONCE)).b(heard(1, 10));

        assertThat(deliveries()).containsExactly("Misrouted");
    }

    @Test
    void aKeyStaysWithItsInstance() {
        story.a(instance(1, "keyed")).b(instance(2, "keyed"));
        story.a(publish(10, AT_MOST_ONCE), receipt(10, 1), heard(1, 10));
        story.b(publish(11, AT_MOST_ONCE), receipt(11, 1), heard(2, 11));

        assertThat(story.kinds((history, findings) -> new PolicyChecker(notifications(), findings).check()))
                .containsExactly("Against its policy");
    }

    @Test
    void aLostAtMostOnceEventMustBeTold() {
        story.b(instance(1, "audit")).a(publish(10, AT_MOST_ONCE), receipt(10, 1));
        survey("s1");
        assertThat(accounts()).containsExactly("Lost without a word");

        story.b(new Missed(1, 1), new Accounted(1, 0, 1, 0));
        assertThat(accounts()).isEmpty();
    }

    @Test
    void aRegistryKnowsJustTheOpenInstances() {
        story.b(instance(1, "audit"));
        survey("s1", "s2");

        assertThat(accounts()).containsExactly("Registries disagree");
    }

    @Test
    void aMembersCountersBalance() {
        survey();
        story.a(new Counted(Map.of("chosen", 3L, "delivered", 1L, "dropped.slow", 1L), List.of()));

        assertThat(accounts()).containsExactly("Unbalanced");
    }

    @Test
    void onlyAClientThatHasEndedMayLackAnAnswer() {
        story.a(publish(10, AT_LEAST_ONCE));
        assertThat(clients()).containsExactly("Unanswered");

        story.a(new RunFact.Stopping()).b(new RunFact.Surprise("a garbled entry"));
        assertThat(clients()).containsExactly("Seen on b");
    }

    private List<String> deliveries() {
        return story.kinds((history, findings) -> new DeliveryChecker(notifications(), findings).check());
    }

    private List<String> receipts() {
        return story.kinds((history, findings) -> new ReceiptChecker(notifications(), findings).check());
    }

    private List<String> accounts() {
        return story.kinds((history, findings) -> new AccountChecker(notifications(), findings).check());
    }

    private List<String> clients() {
        return story.kinds(
                (history, findings) -> new ClientChecker(history, new ClientLifetimes(history), findings).check());
    }

    private Notifications notifications() {
        return new Notifications(story.history(), RunConditions.REAL);
    }

    private void survey(String... known) {
        story.a(new Counted(Map.of(), List.of(known))).b(new Counted(Map.of(), List.of(known)));
    }

    private static Fact[] instance(long id, String group) {
        return new Fact[] {new Subscribe(id, group, false), new Registered(id, "s" + id), new Spread(id, BOTH)};
    }

    private static Fact publish(long id, Guarantee guarantee) {
        return new Publish(id, true, 4, Priority.NORMAL, guarantee, 0, 0);
    }

    private static Fact receipt(long id, int chosen) {
        return new Settled(id, CallOutcome.SUCCEEDED, "e" + id, chosen, 0, BOTH, List.of(), List.of(), "");
    }

    /** From a member that reaches nobody else. */
    private static Fact loneReceipt(long id, String... missed) {
        return new Settled(id, CallOutcome.SUCCEEDED, "e" + id, 0, 0, List.of("a"), List.of(), List.of(missed), "");
    }

    private static Fact heard(long instance, long event) {
        return new Heard(instance, event, 0, "e" + event);
    }
}
