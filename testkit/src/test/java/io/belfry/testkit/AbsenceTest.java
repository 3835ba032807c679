package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationListener;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.AbsentGroup;
import io.belfry.api.admin.Counter;
import io.belfry.model.internal.EventObserver;
import io.belfry.testkit.internal.history.SignalFact.Heard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an at-least-once receipt does about those who are away. */
class AbsenceTest extends ClusterFixture {
    private static final Duration WITHIN_THE_LIMIT = Duration.ofSeconds(10);
    private static final Duration PAST_THE_LIMIT = Duration.ofSeconds(21);
    private static final Duration A_MOMENT = Duration.ofSeconds(1);

    private static final class Tail implements NotificationListener<Tick>, EventObserver {
        final List<Integer> numbers = new ArrayList<>();

        @Override
        public void onNotification(Tick tick) {
            numbers.add(tick.number());
        }
    }

    @Test
    void anEventWaitsForAnUnreachableSharingGroupWhoeverElseHasIt() {
        simulate(3);
        Heard audit = audit(2);
        Heard billing = billing(3);
        cluster.partition(3);

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(10), AT_LEAST_ONCE);
        cluster.pass(WITHIN_THE_LIMIT);
        assertThat(audit.numbers()).isEqualTo(upTo(10));
        assertThat(receipts).noneMatch(CompletableFuture::isDone);
        cluster.heal();

        assertThat(receipts).allMatch(receipt -> cluster.await(receipt).delivered());
        assertThat(billing.numbers()).isEqualTo(upTo(10));
    }

    @Test
    void pastTheAbsenceLimitAReceiptFailsAtOnceAndNamesTheGroupUntilItsMemberIsForgotten() {
        simulate(3, "member.grace.millis", 60_000);
        Heard audit = audit(2);
        Heard billing = billing(3);
        cluster.partition(3);
        cluster.pass(PAST_THE_LIMIT);

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(A_MOMENT);

        assertThat(receipt).isDone();
        assertThat(failureOf(receipt)).hasMessageContaining("of group billing");
        assertThat(failureOf(receipt).reason()).isEqualTo(PublishException.Reason.ABSENT);
        assertThat(failureOf(receipt).unconfirmed()).containsExactly(billing.registration.id());
        assertThat(audit.numbers()).containsExactly(1);
        assertThat(absentGroups(1)).containsExactly("billing");
        cluster.pass(Duration.ofSeconds(40));
        assertThat(cluster.await(publish(1, 2, AT_LEAST_ONCE)).delivered()).isTrue();
        assertThat(absentGroups(1)).isEmpty();
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void anEventWaitsForTheSuccessorOfAGroupsLastInstance(int node) {
        simulate(2);
        audit(1);
        listen(node, Selectors.byKey("/number")).registration.close();
        cluster.pass(A_MOMENT);

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(10), AT_LEAST_ONCE);
        cluster.pass(WITHIN_THE_LIMIT);
        assertThat(absentGroups(1)).containsExactly("app");
        Heard successor = listen(node, Selectors.byKey("/number"));

        assertThat(receipts).allMatch(receipt -> cluster.await(receipt).delivered());
        assertThat(successor.numbers()).isEqualTo(upTo(10));
        assertThat(absentGroups(1)).isEmpty();
    }

    @Test
    void anEventWaitsForTheSuccessorOfTheOnlyInstanceWhoseFilterItPasses() {
        simulate(2);
        listen(app(1, Selectors.one()).filter(numbered("1")));
        listen(app(2, Selectors.one()).filter(numbered("2"))).registration.close();
        cluster.pass(A_MOMENT);

        CompletableFuture<Receipt> receipt = publish(1, 2, AT_LEAST_ONCE);
        assertThat(cluster.await(publish(1, 3, AT_LEAST_ONCE)).endedGroups()).isEmpty();
        Heard successor = listen(app(2, Selectors.one()).filter(numbered("2")));

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(successor.numbers()).containsExactly(2);
    }

    @Test
    void aMemberThatWasForgottenTellsOfTheInstanceThatItHasJustClosed() {
        simulate(2, "member.grace.millis", 30_000);
        Heard before = billing(2);
        cluster.partition(2);
        cluster.pass(Duration.ofMinutes(1));
        before.registration.close();
        cluster.heal();
        cluster.pass(A_MOMENT);

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(A_MOMENT);
        Heard after = billing(2);

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(after.numbers()).containsExactly(1);
    }

    @Test
    void ifNoSuccessorComesTheGroupHasEndedAndTheReceiptSaysSo() {
        simulate(2);
        audit(1);
        billing(2).registration.close();
        cluster.pass(A_MOMENT);

        Receipt receipt = cluster.await(publish(1, 1, AT_LEAST_ONCE));

        assertThat(receipt.delivered()).isFalse();
        assertThat(receipt.endedGroups()).containsExactly("billing");
        assertThat(cluster.await(publish(1, 2, AT_LEAST_ONCE)).delivered()).isTrue();
    }

    @Test
    void unsubscribingEndsAGroupAtOnce() {
        simulate(2);
        audit(1);
        billing(2).registration.unsubscribe();
        cluster.pass(A_MOMENT);

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(A_MOMENT);

        assertThat(receipt).isCompletedWithValueMatching(Receipt::delivered);
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void anInstanceUnderAllThatUnsubscribesFailsTheReceiptsOfWhatItLeftAtOnce(int node) {
        simulate(2);
        Heard leaving = listen(node, Selectors.all());

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        leaving.registration.unsubscribe();
        cluster.pass(A_MOMENT);

        assertThat(receipt).isCompletedExceptionally();
        assertThat(failureOf(receipt)).hasMessageContaining("it was unsubscribed");
    }

    @ParameterizedTest(name = "published on node {0}")
    @ValueSource(ints = {1, 2})
    void anEventWaitsForTheGroupOfAMemberThatRestarts(int publisher) {
        simulate(2);
        billing(2);
        cluster.node(2).crash();
        cluster.pass(PAST_THE_LIMIT);
        cluster.node(2).start();

        CompletableFuture<Receipt> receipt = publish(publisher, 1, AT_LEAST_ONCE);
        cluster.pass(WITHIN_THE_LIMIT);
        Heard successor = billing(2);

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(successor.numbers()).containsExactly(1);
    }

    @Test
    void anUnreachableInstanceUnderAllIsWaitedForUpToTheAbsenceLimit() {
        simulate(2);
        Heard away = listen(2, Selectors.all());
        audit(1);
        cluster.partition(2);

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(WITHIN_THE_LIMIT);
        cluster.heal();

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(away.numbers()).containsExactly(1);
    }

    @Test
    void pastTheLimitTheReceiptNamesAnInstanceUnderAllWhoseListenerIsToldWhatItMissed() {
        simulate(2);
        Heard away = listen(2, Selectors.all());
        audit(1);
        cluster.partition(2);

        Receipt waited = cluster.await(publish(1, 1, AT_LEAST_ONCE));
        Receipt prompt = cluster.await(publish(1, 2, AT_LEAST_ONCE));
        cluster.heal();

        assertThat(List.of(waited, prompt)).allSatisfy(receipt -> {
            assertThat(receipt.delivered()).isFalse();
            assertThat(receipt.chosen()).isOne();
            assertThat(receipt.unreachableInstances()).containsExactly(away.registration.id());
        });
        cluster.await("the instance to hear of its loss", () -> away.missed() == 2);
        assertThat(away.numbers()).isEmpty();
    }

    @Test
    void aMemberThatHasJustStartedKeepsEventsInOrderUntilItKnowsWhoListens() {
        simulate(2);
        Heard billing = billing(2);
        cluster.node(1).stop();
        cluster.node(1).host().start();

        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        for (int number : upTo(200)) {
            receipts.add(publish(1, number, AT_LEAST_ONCE));
            cluster.pass(Duration.ofMillis(10));
        }

        assertThat(receipts).allMatch(receipt -> cluster.await(receipt).delivered());
        assertThat(billing.numbers()).isEqualTo(upTo(200));
    }

    @Test
    void aMemberThatHasJustStartedLearnsFromAnotherOfAGroupThatNeitherCanReach() {
        simulate(3);
        Heard billing = billing(3);
        cluster.partition(3);
        cluster.node(1).crash();
        cluster.node(1).start();

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(PAST_THE_LIMIT);
        assertThat(failureOf(publish(1, 2, AT_LEAST_ONCE))).hasMessageContaining("of group billing");
        cluster.heal();

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(billing.numbers()).containsExactly(1);
    }

    @Test
    void aMemberThatStartsAloneDeliversToThoseItKnowsAndConfirmsNothing() {
        simulate(3);
        billing(3);
        cluster.partition(1);
        cluster.node(1).crash();
        cluster.node(1).start();
        Heard audit = audit(1);

        PublishException early = failureOf(node(1).publish(
                        new Tick(1),
                        MessageProperties.builder()
                                .guarantee(Guarantee.AT_LEAST_ONCE)
                                .deadline(A_MOMENT)
                                .build()));
        PublishException late = failureOf(publish(1, 2, AT_LEAST_ONCE));

        assertThat(List.of(early.reason(), late.reason()))
                .containsExactly(PublishException.Reason.REFUSED, PublishException.Reason.ABSENT);
        assertThat(List.of(early, late))
                .allSatisfy(failure ->
                        assertThat(failure).hasMessageContaining("yet to learn the subscriptions of node-2"));
        assertThat(audit.numbers()).containsExactly(2);
        assertThat(count(1, Counter.PENDING_BYTES)).isZero();
    }

    @Test
    void aMajorityThatStartsWithoutAMemberGoesOnAfterTheLimitAndNamesIt() {
        simulate(3);
        List.of(1, 2, 3).forEach(number -> cluster.node(number).crash());
        List.of(1, 2).forEach(number -> cluster.node(number).start());
        Heard billing = billing(2);

        Receipt receipt = cluster.await(publish(1, 1, AT_LEAST_ONCE));

        assertThat(billing.numbers()).containsExactly(1);
        assertThat(receipt.unreachableInstances()).containsExactly("node-3");
    }

    @Test
    void aMemberWithoutAProviderNeverConfirmsAsAClusterOfOne() {
        simulate(2, "member.grace.millis", 1000);
        billing(2);
        cluster.node(1).host().broker().useProvider(null);
        cluster.pass(Duration.ofMinutes(1));

        assertThat(failureOf(publish(1, 1, AT_LEAST_ONCE))).hasMessageContaining("not connected to its cluster");
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void anObserverSeesAnEventAndHasNoPartInItsReceipt(int node) {
        simulate(2);
        Tail tail = new Tail();
        spread(app(node, Selectors.all()).to(tail));

        Receipt receipt = cluster.await(publish(1, 1, AT_LEAST_ONCE));
        cluster.settle();

        assertThat(receipt.chosen()).isZero();
        assertThat(tail.numbers).containsExactly(1);
    }

    @Test
    void anObserverTakesNoEventFromTheListenersOfItsGroup() {
        simulate(2);
        Heard worker = listen(2, Selectors.roundRobin());
        spread(app(1, Selectors.roundRobin()).to(new Tail()));

        publish(1, upTo(10), AT_LEAST_ONCE).forEach(cluster::await);

        assertThat(worker.numbers()).isEqualTo(upTo(10));
    }

    private Heard audit(int node) {
        return listen(app(node, Selectors.all()).group("audit"));
    }

    private Heard billing(int node) {
        return listen(app(node, Selectors.one()).group("billing"));
    }

    private List<String> absentGroups(int node) {
        return cluster.node(node).view().absentGroups().stream()
                .map(AbsentGroup::group)
                .toList();
    }

    private static NotificationFilter numbered(String number) {
        return NotificationFilter.builder().payload("/number", number).build();
    }
}
