package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Overflow;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.testkit.internal.world.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AtLeastOnceTest extends ClusterFixture {
    private static final Selector LAST = (event, instances) -> List.of(instances.get(instances.size() - 1));

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void theReceiptCompletesWhenEveryChosenListenerHasReturnedAndNotOnTheNetworksThread(int node) {
        runOnThreads(2);
        Heard quick = listen(node, Selectors.all());
        Heard blocked = listen(node, Selectors.all()).block();

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        CompletableFuture<String> thread =
                receipt.thenApply(done -> Thread.currentThread().getName());
        cluster.await("both calls", () -> quick.count() == 1 && blocked.calls() == 1);
        assertThat(receipt).isNotDone();
        blocked.unblock();

        assertThat(cluster.await(thread)).startsWith("belfry-listener-");
        assertThat(receipt.join().chosen()).isEqualTo(2);
    }

    @Test
    void aConnectionThatCarriesNoFramesWhileItsMemberIsReachableIsReplaced() {
        simulate(2);
        Heard heard = listen(2, Selectors.all());
        cluster.hosts().network().stall("node-1", "node-2");

        Receipt receipt = cluster.await(publish(1, 1, AT_LEAST_ONCE));

        assertThat(receipt.delivered()).isTrue();
        assertThat(heard.count()).isOne();
    }

    @Test
    void anActionThatBlocksOnOneReceiptDoesNotHoldUpTheOthers() {
        runOnThreads(1);
        Heard heard = listen(1, Selectors.local()).block();
        NotificationProviderService broker = node(1);

        CompletableFuture<Receipt> nested = publish(1, 1, AT_LEAST_ONCE)
                .thenApply(first -> broker.publish(new Tick(2), AT_LEAST_ONCE)
                        .toCompletableFuture()
                        .join());
        heard.unblock();

        assertThat(cluster.await(nested).delivered()).isTrue();
    }

    @Test
    void onALossyLinkEveryEventIsHeardOnceInOrderWithItsOwnId() {
        simulate(2, "queue.capacity", 100);
        List<Event<Tick>> heard = new ArrayList<>();
        spread(app(2, Selectors.all()).toEvents(heard::add));
        cluster.loseFrames(0.2);

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(5000), AT_LEAST_ONCE);
        cluster.settle();

        assertThat(heard).map(event -> event.notification().number()).isEqualTo(upTo(5000));
        assertThat(heard)
                .map(Event::id)
                .isEqualTo(receipts.stream().map(r -> r.join().eventId()).toList());
        assertThat(count(1, Counter.FRAMES_RESENT)).isPositive();
    }

    @Test
    void eventsOfADeadInstanceGoToASurvivorWhichHearsNoneTwice() {
        simulate(3);
        Heard survivor = listen(2, Selectors.roundRobin());
        listen(3, Selectors.roundRobin());
        cluster.node(3).freeze();

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(100), AT_LEAST_ONCE);
        cluster.pass(Duration.ofSeconds(1));
        cluster.node(3).crash();
        cluster.settle();

        assertThat(receipts).allMatch(receipt -> receipt.join().delivered());
        assertThat(allOf(survivor)).isEqualTo(upTo(100));
        assertThat(count(1, Counter.CHOSEN_AGAIN)).isEqualTo(50);
    }

    @Test
    void anInstanceThatWasOnlyCutOffMayHearWhatAnotherAlsoDid() {
        simulate(3);
        Heard cutOff = listen(3, Selectors.singleton());
        Heard standIn = listen(2, Selectors.singleton());
        cluster.node(3).freeze();
        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(Duration.ofSeconds(1));

        cluster.partition(3);
        cluster.await(receipt);
        cluster.heal();
        cluster.settle();

        assertThat(allOf(cutOff, standIn)).containsExactly(1, 1);
        assertThat(standIn.numbers()).containsExactly(1);
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void eventsOfAnInstanceThatClosesGoToAnother(int node) {
        runOnThreads(2, "queue.capacity", 10);
        Heard closing = listen(node, Selectors.singleton()).block();
        Heard next = listen(node, Selectors.singleton());
        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(100), AT_LEAST_ONCE);
        cluster.await("the first call", () -> closing.calls() == 1);

        closing.registration.close();
        closing.unblock();
        receipts.forEach(cluster::await);

        assertThat(closing.numbers()).containsExactly(0);
        assertThat(allOf(next)).isEqualTo(range(1, 100));
    }

    @Test
    void underAllAnInstanceStaysChosenAndHearsTheEventWhenItReturns() {
        simulate(3);
        Heard near = listen(2, Selectors.all());
        Heard away = listen(3, Selectors.all());
        cluster.loseFrames(1);
        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.partition(3);
        cluster.loseFrames(0);

        cluster.pass(Duration.ofSeconds(20));
        assertThat(receipt).isNotDone();
        cluster.heal();

        assertThat(cluster.await(receipt).chosen()).isEqualTo(2);
        assertThat(allOf(near, away)).containsExactly(1, 1);
    }

    @Test
    void underAllTheSuccessorOfAnInstanceOnItsMemberGetsWhatItLeft() {
        simulate(2);
        Heard other = listen(1, Selectors.all());
        listen(2, Selectors.all());
        cluster.node(2).freeze();
        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.node(2).crash();

        cluster.node(2).start();
        Heard successor = listen(2, Selectors.all());
        cluster.await(receipt);

        assertThat(List.of(other.numbers(), successor.numbers())).containsOnly(List.of(1));
    }

    @Test
    void atItsDeadlineAReceiptFailsAsUnknownAndNamesWhoDidNotConfirm() {
        simulate(3);
        listen(2, Selectors.all());
        Heard silent = listen(3, Selectors.all());
        cluster.node(3).freeze();

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        CompletableFuture<Receipt> hurried = publish(1, 2, within(Duration.ofSeconds(2)));
        cluster.pass(Duration.ofSeconds(29));
        assertThat(hurried).isCompletedExceptionally();
        assertThat(receipt).isNotDone();
        cluster.pass(Duration.ofSeconds(2));

        assertThat(receipt).isDone();
        PublishException failure = failureOf(receipt);
        assertThat(failure.reason()).isEqualTo(PublishException.Reason.UNKNOWN);
        assertThat(failure.unconfirmed()).containsExactly(silent.registration.id());
        assertThat(count(1, Counter.PENDING_BYTES)).isZero();
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aListenerThatThrowsIsRetriedInPlaceABoundedNumberOfTimes(int node) {
        simulate(2, "listener.attempts", 3);
        List<Integer> calls = new ArrayList<>();
        spread(app(node, Selectors.all()).to(tick -> {
            calls.add(tick.number());
            if (tick.number() == 1 || calls.size() == 1) {
                throw new IllegalStateException("not now");
            }
        }));

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(3), AT_LEAST_ONCE);
        cluster.settle();

        assertThat(calls).containsExactly(0, 0, 1, 1, 1, 2);
        assertThat(receipts).map(CompletableFuture::isCompletedExceptionally).containsExactly(false, true, false);
        assertThat(failureOf(receipts.get(1)))
                .hasMessageContaining("not now")
                .matches(failure -> failure.reason() == PublishException.Reason.FAILED);
    }

    @Test
    void pendingBytesAreBoundedAndAPublisherWaitsForRoomUntilItsDeadline() {
        simulate(2, "pending.max.bytes", 10_000);
        Heard heard = listen(2, Selectors.all());
        cluster.node(2).freeze();

        long taken = upTo(100).stream()
                .filter(n -> !node(1).offer(new Tick(n), AT_LEAST_ONCE)
                        .toCompletableFuture()
                        .isDone())
                .count();
        assertThat(taken).isBetween(10L, 20L);
        assertThat(failureOf(publish(1, -1, within(Duration.ofSeconds(1)))))
                .hasMessageContaining("pending.max.bytes")
                .matches(failure -> failure.reason() == PublishException.Reason.REFUSED);

        cluster.heal();
        publish(1, range((int) taken, 1000), AT_LEAST_ONCE).forEach(cluster::await);
        assertThat(heard.numbers()).isEqualTo(upTo(1000));
    }

    @Test
    void typesThatWaitForStalledListenersKeepNoRoomFromAnotherType() {
        simulate(2, "pending.max.bytes", 1 << 20);
        spread(node(2).subscribe("stalled.*")
                .group("g")
                .selector(Selectors.all())
                .to(event -> {}));
        Heard healthy = listen(1, Selectors.all());
        cluster.node(2).freeze();
        List<CompletableFuture<Receipt>> stalled = upTo(10_000).stream()
                .map(n -> node(1).offer(JsonNotification.of("stalled." + n / 2000, Map.of()), AT_LEAST_ONCE)
                        .toCompletableFuture())
                .toList();
        assertThat(failureOf(stalled.get(9999)).reason()).isEqualTo(PublishException.Reason.REFUSED);
        assertThat(cluster.node(1).view().memory().used()).isBetween(1L << 20, 3L << 19);

        upTo(100).forEach(n -> cluster.await(node(1).offer(new Tick(n), AT_LEAST_ONCE)));

        assertThat(healthy.numbers()).isEqualTo(upTo(100));
        assertThat(stalled.get(0)).isNotDone();
    }

    @ParameterizedTest
    @ValueSource(strings = {"WAIT", "DROP_OLDEST", "DROP_NEWEST"})
    void aFullQueueNeitherDropsAnAtLeastOnceEventNorDelaysAnotherListener(Overflow overflow) {
        runOnThreads(2, "slow.after.millis", 1);
        Heard blocked =
                listen(app(2, Selectors.all()).capacity(5).overflow(overflow)).block();
        Heard other = listen(2, Selectors.all());

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(500), AT_LEAST_ONCE);
        cluster.await("the other to hear all", () -> other.count() == 500);
        blocked.unblock();
        receipts.forEach(cluster::await);

        assertThat(blocked.numbers()).isEqualTo(upTo(500));
    }

    @Test
    void copiesThatStillWaitForRoomAtTheDeadlineAreFreedAndCounted() {
        simulate(2, "queue.capacity", 10);
        listen(2, Selectors.all());
        cluster.node(2).freeze();

        publish(1, upTo(100), AT_LEAST_ONCE);
        cluster.pass(Duration.ofSeconds(31));

        assertThat(count(1, Counter.DROPPED_EXPIRED)).isEqualTo(90);
        assertThat(count(1, Counter.QUEUED)).isZero();
    }

    @Test
    void throughAForwardingMemberTheReceiptWaitsForThoseThatItsSelectorChose() {
        simulate(4);
        Heard forwarder = listen(2, LAST);
        Heard next = listen(3, LAST);
        listen(4, LAST);
        cluster.node(4).freeze();

        CompletableFuture<Receipt> receipt = publish(1, 1, AT_LEAST_ONCE);
        cluster.pass(Duration.ofSeconds(5));
        assertThat(receipt).isNotDone();
        cluster.node(4).crash();

        assertThat(cluster.await(receipt).chosen()).isEqualTo(1);
        assertThat(next.numbers()).containsExactly(1);
        assertThat(forwarder.numbers()).isEmpty();
    }

    @Test
    void whenTheForwardingMemberDiesAnotherForwards() {
        simulate(3);
        listen(2, LAST);
        Heard survivor = listen(3, LAST);
        cluster.node(2).freeze();

        List<CompletableFuture<Receipt>> receipts = publish(1, upTo(20), AT_LEAST_ONCE);
        cluster.node(2).crash();
        receipts.forEach(cluster::await);

        assertThat(allOf(survivor)).isEqualTo(upTo(20));
    }

    @Test
    void aMemberThatStopsWaitsForItsConfirmationsAndFailsTheRestAsUnknown() {
        simulate(3);
        listen(2, Selectors.all());
        CompletableFuture<Receipt> confirmable = publish(1, 1, AT_LEAST_ONCE);
        listen(3, Selectors.all());
        cluster.node(3).freeze();
        CompletableFuture<Receipt> hopeless = publish(1, 2, AT_LEAST_ONCE);

        cluster.node(1).stop();

        assertThat(cluster.await(confirmable).delivered()).isTrue();
        assertThat(failureOf(hopeless))
                .hasMessageContaining("the broker stopped")
                .matches(failure -> failure.reason() == PublishException.Reason.UNKNOWN);
    }

    @Test
    void aStreamThroughASwapOfProvidersIsConfirmedAndHeardOnceInOrder() {
        simulate(2);
        Heard heard = listen(2, Selectors.all());
        Network network = cluster.hosts().network();
        cluster.loseFrames(0.3);

        List<CompletableFuture<Receipt>> receipts = new ArrayList<>(publish(1, upTo(3000), AT_LEAST_ONCE));
        cluster.pass(Duration.ofMillis(1));
        cluster.node(2).host().broker().useProvider(network.provider(4096));
        receipts.addAll(publish(1, range(3000, 4000), AT_LEAST_ONCE));
        cluster.node(1).host().broker().useProvider(network.provider(4096));
        receipts.addAll(publish(1, range(4000, 5000), AT_LEAST_ONCE));
        cluster.heal();
        receipts.forEach(cluster::await);

        assertThat(heard.numbers()).isEqualTo(upTo(5000));
    }

    private static MessageProperties within(Duration deadline) {
        return MessageProperties.builder()
                .guarantee(Guarantee.AT_LEAST_ONCE)
                .deadline(deadline)
                .build();
    }
}
