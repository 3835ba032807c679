package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.JsonNotification;
import io.belfry.api.admin.Counter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PressureTest extends Controllers {
    /** Little room, and no time limit that could end a wait for oneself. */
    private static final Map<String, Integer> TIGHT = Map.of(
            "queue.capacity", 16,
            "pending.max.bytes", 16_384,
            "slow.after.millis", 600_000,
            "receipt.deadline.millis", 600_000);

    private final CompletableFuture<Void> release = new CompletableFuture<>();

    @AfterEach
    void releaseListeners() {
        release.complete(null);
    }

    @Test
    void aBlockedListenerHoldsUpThePublisherOnAnotherMemberAndNothingIsLost() {
        start(Map.of("queue.capacity", 16, "slow.after.millis", 600_000), 8, service -> service, rule());
        blockListenerOn(two);
        var accepted = new AtomicInteger();

        Thread publisher = flood(one, 0, 500, accepted);
        cluster.await(
                "the publisher to wait behind two full queues",
                () -> one.node.view().counters().get(Counter.PUBLISHED) > 16
                        && publisher.getState() == Thread.State.TIMED_WAITING);
        assertThat(accepted).hasValueLessThan(100);
        release.complete(null);

        cluster.await("all to be heard", () -> two.heard.size() == 500);
        assertThat(two.trays()).isEqualTo(numbers(0, 500));
    }

    @Test
    void aListenerBlockedForGoodGetsOnlyItsBacklogInBytesAndTheRestIsCountedWhileOthersHearAll() {
        var settings = rule();
        settings.put("backlog.max.bytes", "50000");
        start(Map.of("queue.capacity", 64, "slow.after.millis", 1000), 65_536, service -> service, settings);
        blockListenerOn(two);
        listenOn(three);

        for (int tray = 0; tray < 200; tray++) {
            int heard = tray + 1;
            one.publish(Fans.stalled(tray, "x".repeat(10_000)));
            cluster.await("the other member to hear it", () -> three.heard.size() == heard);
        }
        assertThat(two.count(BridgeCounter.REPUBLISHED)).isEqualTo(5);
        release.complete(null);
        settle();

        cluster.await("the losses to be counted", () -> two.count(BridgeCounter.MISSED) + two.heard.size() == 200);
        cluster.await("every receipt", () -> one.count(BridgeCounter.SENT) == 200);
        assertThat(two.count(BridgeCounter.MISSED)).isPositive().isEqualTo(one.count(BridgeCounter.DROPPED));
    }

    @Test
    void anAtLeastOnceReceiptWaitsForMdsalsListeners() {
        start();
        blockListenerOn(two);
        var first = publishInBelfry(one, Map.of("tray", 1));
        var second = publishInBelfry(one, Map.of("tray", 2));
        var heardWhenConfirmed = first.thenApply(receipt -> two.trays());
        cluster.await("MD-SAL to have it", () -> two.count(BridgeCounter.REPUBLISHED) > 0);
        assertThat(two.count(BridgeCounter.REPUBLISHED)).isOne();

        release.complete(null);

        assertThat(cluster.await(heardWhenConfirmed)).startsWith(1);
        assertThat(cluster.await(second).delivered()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-most-once", "at-least-once"})
    void anEventThatComesInBehindTheMembersOwnBurstHoldsUpNeither(String guarantee) {
        start(TIGHT, 65_536, service -> service, rule("guarantee", guarantee));
        blockListenerOn(one);
        var first = publishInBelfry(one, Map.of("tray", 1000));
        var second = publishInBelfry(one, Map.of("tray", 1001));
        cluster.await("MD-SAL to have the first", () -> one.count(BridgeCounter.REPUBLISHED) == 1);
        Thread burst = flood(one, 0, 500, new AtomicInteger());
        cluster.await("the burst to be in MD-SAL's queues", () -> !burst.isAlive());

        release.complete(null);

        assertThat(cluster.await(first).delivered()).isTrue();
        assertThat(cluster.await(second).delivered()).isTrue();
        awaitSentWithoutLoss(one, 500);
        assertThat(one.trays()).hasSize(502).endsWith(499, 1001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-most-once", "at-least-once"})
    void twoMembersThatFloodEachOtherLoseNothing(String guarantee) {
        start(TIGHT, 8, service -> service, rule("guarantee", guarantee));
        listenOn(one, two);

        flood(one, 0, 500, new AtomicInteger());
        flood(two, 500, 500, new AtomicInteger());

        for (Controller controller : List.of(one, two)) {
            cluster.await("all to be heard", () -> controller.heard.size() == 1000);
            awaitSentWithoutLoss(controller, 500);
            assertThat(controller.trays()).filteredOn(tray -> tray < 500).isEqualTo(numbers(0, 500));
            assertThat(controller.trays()).filteredOn(tray -> tray >= 500).isEqualTo(numbers(500, 500));
        }
    }

    @Test
    void whatIsQueuedWhenTheLastListenerLeavesIsCountedByTheBroker() {
        var settings = rule("policy", "round-robin");
        settings.put("backlog.max.bytes", "1");
        start(Map.of(), 16, service -> service, settings);
        var leaving = two.listen(Fans.NAME, notification -> {
            two.heard.add(notification);
            release.join();
        });
        awaitBridged(two);
        numbers(0, 5)
                .forEach(tray -> two.node.broker().publish(JsonNotification.of(Fans.STALLED, Map.of("tray", tray))));
        cluster.await("the listener to have the first", () -> !two.heard.isEmpty());

        leaving.close();

        cluster.await("all to be counted", () -> two.node.view().counters().get(Counter.DROPPED_CLOSED) == 5);
        assertThat(two.count(BridgeCounter.UNDELIVERED)).isOne();
        assertThat(two.count(BridgeCounter.MISSED)).isZero();
    }

    private void awaitSentWithoutLoss(Controller controller, int count) {
        cluster.await(
                "all to be sent, and their own copies to be passed over",
                () -> controller.count(BridgeCounter.SENT) == count
                        && controller.count(BridgeCounter.ALREADY_HEARD) == count);
        assertThat(List.of(
                        BridgeCounter.UNSENT, BridgeCounter.DROPPED, BridgeCounter.UNDELIVERED, BridgeCounter.MISSED))
                .map(controller::count)
                .containsOnly(0L);
    }

    private void blockListenerOn(Controller controller) {
        controller.listen(Fans.NAME, notification -> {
            release.join();
            controller.heard.add(notification);
        });
        awaitBridged(controller);
    }

    private static Thread flood(Controller controller, int from, int count, AtomicInteger accepted) {
        return Thread.ofPlatform()
                .daemon()
                .start(() -> numbers(from, count).forEach(tray -> {
                    var unused = controller.put(Fans.stalled(tray));
                    accepted.incrementAndGet();
                }));
    }
}
