package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Overflow;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.Counter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverflowTest extends ClusterFixture {
    private static final int FOR_EVER = 3_600_000;

    record Blob(String text) implements Notification {}

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aPublisherWaitsForAFullQueueSoABurstLosesNothing(int node) {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        Heard heard = listen(app(node, Selectors.all()).capacity(16)).block();

        Thread publisher = inBackground(() -> publish(1, upTo(5000)));
        cluster.await("the publisher to wait", () -> count(1, Counter.CHOSEN) == 17 && isWaiting(publisher));
        heard.unblock();

        cluster.await("all events", () -> heard.count() == 5000);
        assertThat(heard.numbers()).isEqualTo(upTo(5000));
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aListenerBlockedForGoodIsMarkedSlowAndTakesNothingFromTheOthers(int node) {
        runOnThreads(2, "slow.after.millis", 1000);
        Heard blocked = listen(app(node, Selectors.all()).capacity(100)).block();
        Heard other = listen(app(node, Selectors.all()).capacity(50_000));

        publish(1, upTo(50_000));

        cluster.await("the other to hear all", () -> other.count() == 50_000);
        cluster.await(
                "every drop to be booked",
                () -> accountOf(blocked.registration).dropped().equals(Map.of(Counter.DROPPED_SLOW, 49_900L)));
        assertThat(accountOf(blocked.registration).backlog()).isEqualTo(100);
        assertThat(accountOf(blocked.registration).isSlow()).isTrue();
        assertThat(count(1, Counter.DROPPED_SLOW)).isEqualTo(49_900);
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void theSlowMarkEndsWhenTheQueueHasBeenEmptyAndTheListenerIsToldWhatItMissed(int node) {
        runOnThreads(2, "slow.after.millis", 50);
        Heard heard = listen(app(node, Selectors.all()).capacity(10)).block();
        publish(1, upTo(100));
        cluster.node(1).set("slow.after.millis", FOR_EVER);

        heard.unblock();
        cluster.settle();
        publish(1, range(100, 1000));
        cluster.settle();

        cluster.await("the notice", () -> heard.missed() == 90);
        assertThat(heard.numbers())
                .containsAll(upTo(10))
                .containsAll(range(100, 1000))
                .hasSize(910);
        cluster.await("the mark to end", () -> !accountOf(heard.registration).isSlow());
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void anOfferToAFullQueueIsRefusedAtOnceAndCountedWhileOthersStillGetIt(int node) {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        listen(app(node, Selectors.all()).capacity(3)).block();
        Heard other = listen(node, Selectors.all());

        List<Boolean> answers =
                upTo(5).stream().map(n -> node(1).offer(new Tick(n))).toList();
        Receipt receipt = cluster.await(node(1).offer(new Tick(5), AT_MOST_ONCE));

        assertThat(answers).containsExactly(true, true, true, false, false);
        assertThat(List.of(receipt.chosen(), receipt.dropped())).containsExactly(2, 1);
        assertThat(receipt.delivered()).isFalse();
        assertThat(count(1, Counter.DROPPED_FULL)).isEqualTo(3);
        cluster.await("the other to hear all", () -> other.count() == 6);
    }

    @Test
    void aListenerThatPublishesToItsOwnFullQueueDoesNotWaitForItself() {
        runOnThreads(1, "slow.after.millis", FOR_EVER);
        NotificationProviderService broker = node(1);
        app(1, Selectors.local()).capacity(4).to(tick -> {
            if (tick.number() == 0) {
                range(1, 11).forEach(n -> broker.publish(new Tick(n)));
            }
        });

        publish(1, List.of(0));
        cluster.settle();

        assertThat(count(1, Counter.DELIVERED)).isEqualTo(4);
        assertThat(count(1, Counter.DROPPED_FULL)).isEqualTo(7);
    }

    @Test
    void anInterruptEndsTheWaitAndStaysSet() {
        runOnThreads(1, "slow.after.millis", FOR_EVER);
        listen(app(1, Selectors.local()).capacity(1)).block();
        publish(1, List.of(0));

        Thread.currentThread().interrupt();
        publish(1, List.of(1));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(count(1, Counter.DROPPED_FULL)).isEqualTo(1);
    }

    @Test
    void aPublisherStopsWaitingWhenTheSubscriptionClosesOrItsMemberGoes() {
        runOnThreads(3, "slow.after.millis", FOR_EVER);
        Heard closing = listen(app(2, Selectors.all()).capacity(1)).block();
        listen(app(3, Selectors.all()).capacity(1)).block();
        Thread publisher = inBackground(() -> publish(1, upTo(2)));
        cluster.await("the publisher to wait", () -> count(1, Counter.CHOSEN) == 4 && isWaiting(publisher));

        closing.registration.close();
        cluster.partition(3);

        cluster.await("the publisher to return", () -> !publisher.isAlive());
        assertThat(count(1, Counter.DROPPED_CLOSED)).isEqualTo(1);
        assertThat(count(1, Counter.DROPPED_UNREACHABLE)).isPositive();
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void dropNewestKeepsWhatCameFirstAndNeverWaits(int node) {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        Heard heard = listen(app(node, Selectors.all()).capacity(10).overflow(Overflow.DROP_NEWEST))
                .block();

        publish(1, upTo(1000));
        heard.unblock();
        cluster.settle();

        assertThat(heard.numbers()).isEqualTo(upTo(10));
        cluster.await("the notice", () -> heard.missed() == 990);
        assertThat(count(1, Counter.DROPPED_NEWEST)).isEqualTo(990);
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void dropOldestKeepsWhatCameLastAndNeverWaits(int node) {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        Heard heard = listen(app(node, Selectors.all()).capacity(10).overflow(Overflow.DROP_OLDEST))
                .block();
        publish(1, List.of(0));
        cluster.await("the first call", () -> heard.calls() == 1);

        publish(1, range(1, 1000));
        cluster.await("the drops", () -> count(1, Counter.DROPPED_OLDEST) + count(2, Counter.DROPPED_OLDEST) == 989);
        heard.unblock();
        cluster.settle();

        assertThat(heard.numbers()).hasSize(11).startsWith(0).containsSequence(range(990, 1000));
        cluster.await("the notice", () -> heard.missed() == 989);
    }

    @Test
    void aQueueIsBoundedInBytesToo() {
        simulate(2, "queue.max.bytes", 1 << 20);
        spread(node(2).registerNotificationListener(Blob.class, blob -> {}, Selectors.all()));
        Blob large = new Blob("x".repeat(100_000));

        long taken = upTo(100).stream().filter(n -> node(1).offer(large)).count();

        assertThat(taken).isBetween(4L, 11L);
    }

    @Test
    void aMemberThatKeepsRestartingCannotGrowABlockedQueueWithoutBound() {
        runOnThreads(2, "queue.capacity", 100);
        Heard blocked = listen(1, Selectors.all()).block();

        for (int run = 0; run < 12; run++) {
            publish(2, upTo(100));
            cluster.node(2).stop();
            cluster.node(2).start();
        }

        Account account = accountOf(blocked.registration);
        assertThat(account.backlog()).isLessThan(800);
        assertThat(account.backlog() + account.dropped().get(Counter.DROPPED_FULL))
                .isEqualTo(1200);
    }

    private static Thread inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static boolean isWaiting(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING;
    }
}
