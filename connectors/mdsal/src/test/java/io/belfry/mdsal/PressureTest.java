package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PressureTest extends Controllers {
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
        assertThat(two.count(Tally.REPUBLISHED)).isEqualTo(5);
        release.complete(null);
        settle();

        cluster.await("the losses to be counted", () -> two.count(Tally.MISSED) + two.heard.size() == 200);
        cluster.await("every receipt", () -> one.count(Tally.SENT) == 200);
        assertThat(two.count(Tally.MISSED)).isPositive().isEqualTo(one.count(Tally.DROPPED));
    }

    @Test
    void anAtLeastOnceReceiptWaitsForMdsalsListeners() {
        start();
        blockListenerOn(two);
        var first = publishInBelfry(one, Map.of("tray", 1));
        var second = publishInBelfry(one, Map.of("tray", 2));
        var heardWhenConfirmed = first.thenApply(receipt -> two.trays());
        cluster.await("MD-SAL to have it", () -> two.count(Tally.REPUBLISHED) > 0);
        assertThat(two.count(Tally.REPUBLISHED)).isOne();

        release.complete(null);

        assertThat(cluster.await(heardWhenConfirmed)).startsWith(1);
        assertThat(cluster.await(second).delivered()).isTrue();
    }

    @Test
    void twoMembersThatFloodEachOtherBothFinishAndEveryEventIsHeardOrCounted() {
        start(Map.of("queue.capacity", 16, "slow.after.millis", 100), 8, service -> service, rule());
        listenOn(one, two);

        var floods = List.of(flood(one, 0, 500, new AtomicInteger()), flood(two, 500, 500, new AtomicInteger()));

        cluster.await("the floods to end", () -> floods.stream().noneMatch(Thread::isAlive));
        cluster.await("both to have sent all", () -> one.count(Tally.SENT) + two.count(Tally.SENT) == 1000);
        for (Controller controller : List.of(one, two)) {
            cluster.await(
                    "the accounts to balance",
                    () -> controller.count(Tally.REPUBLISHED)
                                    + controller.count(Tally.ALREADY_HEARD)
                                    + controller.count(Tally.MISSED)
                            == 1000);
            assertThat(controller.trays()).doesNotHaveDuplicates();
        }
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
