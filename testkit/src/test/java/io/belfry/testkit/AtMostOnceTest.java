package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class AtMostOnceTest extends ClusterFixture {
    @Test
    void aReceiptSaysHowManyWereChosenSoThatNobodyListeningIsVisible() {
        simulate(2);
        Receipt unheard = cluster.await(publish(1, 1, AT_MOST_ONCE));
        Receipt unconfirmed = cluster.await(publish(1, 1, AT_LEAST_ONCE));
        listen(1, Selectors.all());
        listen(2, Selectors.all());

        Receipt heard = cluster.await(publish(1, 2, AT_MOST_ONCE));

        assertThat(List.of(unheard, unconfirmed, heard)).map(Receipt::chosen).containsExactly(0, 0, 2);
        assertThat(List.of(unheard, unconfirmed, heard)).map(Receipt::delivered).containsExactly(false, false, true);
        assertThat(count(1, Counter.UNHEARD)).isEqualTo(2);
    }

    @Test
    void theReceiptCompletesWhenEachCopyIsQueuedOrEncodedWithoutWaitingForListeners() {
        simulate(2);
        Heard far = listen(2, Selectors.all());
        cluster.node(2).freeze();

        Receipt receipt = cluster.await(publish(1, 1, AT_MOST_ONCE));

        assertThat(receipt.delivered()).isTrue();
        assertThat(far.numbers()).isEmpty();
    }

    @Test
    void onALossyLinkNothingComesTwiceAndEveryLossIsCountedAndTold() {
        simulate(2, "queue.capacity", 200);
        Heard heard = listen(2, Selectors.all());
        cluster.loseFrames(0.2);

        publish(1, upTo(20_000));
        cluster.heal();
        cluster.settle();

        assertThat(heard.numbers()).isSorted().doesNotHaveDuplicates();
        assertThat(count(2, Counter.DROPPED_LOST)).isPositive();
        assertThat(heard.count() + heard.missed()).isEqualTo(20_000);
    }

    @Test
    void aLostTailIsNoticedThoughNothingFollowsIt() {
        simulate(2);
        Heard heard = listen(2, Selectors.all());
        cluster.loseFrames(1);
        publish(1, upTo(3));
        cluster.pass(Duration.ofMillis(50));

        cluster.heal();
        cluster.settle();

        assertThat(accountOf(heard.registration).dropped()).isEqualTo(Map.of(Counter.DROPPED_LOST, 3L));
    }

    @Test
    void anInstanceThatCannotBeReachedMissesTheEventAndTheReceiptTheCountersAndItsListenerSaySo() {
        simulate(2);
        listen(1, Selectors.all());
        Heard away = listen(2, Selectors.all());
        cluster.partition(2);

        Receipt receipt = cluster.await(publish(1, 1, AT_MOST_ONCE));
        cluster.heal();
        cluster.settle();

        assertThat(receipt.chosen()).isOne();
        assertThat(receipt.unreachableInstances()).containsExactly(away.registration.id());
        assertThat(receipt.delivered()).isFalse();
        assertThat(count(1, Counter.DROPPED_UNREACHABLE)).isOne();
        assertThat(away.missed()).isOne();
    }

    @Test
    void whatAKilledMemberNeverAccountedForIsUnconfirmedAndThenCountedAsDropped() {
        simulate(2);
        listen(2, Selectors.all());
        cluster.node(2).freeze();
        publish(1, upTo(10));
        cluster.pass(Duration.ofMillis(50));

        cluster.node(2).crash();
        assertThat(count(1, Counter.UNCONFIRMED)).isEqualTo(10);
        cluster.node(2).start();
        cluster.settle();

        assertThat(count(1, Counter.UNCONFIRMED)).isZero();
        assertThat(count(1, Counter.DROPPED_MEMBER_GONE)).isEqualTo(10);
    }

    @Test
    void aMemberThatStopsCleanlySendsWhatItHoldsFirstAndLeavesNoSubscriptionBehind() {
        simulate(2, "queue.capacity", 50_000, "queue.max.bytes", 1 << 30);
        Heard heard = listen(2, Selectors.all());
        listen(1, Selectors.all());
        publish(1, upTo(40_000));
        List<CompletableFuture<Receipt>> receipts = publish(1, range(40_000, 41_000), AT_MOST_ONCE);

        cluster.node(1).stop();
        cluster.settle();

        assertThat(heard.numbers()).isEqualTo(upTo(41_000));
        assertThat(receipts)
                .allMatch(receipt -> receipt.isDone() && receipt.join().delivered());
        assertThat(subscriptionsSeenBy(2)).map(SubscriptionView::member).containsExactly("node-2");
    }

    @Test
    void whenEachMemberRestartsInTurnEveryNumberedEventIsDeliveredOrReportedLost() {
        simulate(3, "member.grace.millis", 10_000);
        for (int victim = 1; victim <= 3; victim++) {
            int publisher = victim % 3 + 1;
            long reportedBefore = dropsOn(publisher);
            Heard before = listen(victim, Selectors.all());
            publish(publisher, upTo(100));
            cluster.settle();

            cluster.node(victim).freeze();
            publish(publisher, range(100, 200));
            cluster.pass(Duration.ofSeconds(1));
            cluster.node(victim).crash();
            publish(publisher, range(200, 300));
            cluster.heal();
            cluster.node(victim).start();
            Heard after = listen(victim, Selectors.all());
            publish(publisher, range(300, 400));
            cluster.settle();

            assertThat(before.numbers()).isEqualTo(upTo(100));
            assertThat(after.numbers()).isEqualTo(range(300, 400));
            assertThat(dropsOn(publisher) - reportedBefore).isEqualTo(200);
            after.registration.close();
            cluster.pass(Duration.ofSeconds(1));
        }
    }

    private long dropsOn(int node) {
        return Stream.of(Counter.values())
                .filter(Counter::isDrop)
                .mapToLong(reason -> count(node, reason))
                .sum();
    }

    @Test
    void waitingEnvelopesShareFrames() {
        simulate(2);
        listen(2, Selectors.all());
        long before = count(1, Counter.FRAMES_SENT);

        publish(1, upTo(5000));
        cluster.settle();

        assertThat(count(1, Counter.FRAMES_SENT) - before).isLessThan(50);
    }

    @Test
    void aDamagedFrameOrOneOfAnUnknownVersionIsCountedAndDroppedAndTheLinkGoesOn() {
        simulate(2);
        Heard heard = listen(2, Selectors.all());
        Random random = new Random(1);

        for (int length = 0; length < 100; length++) {
            byte[] noise = new byte[length];
            random.nextBytes(noise);
            cluster.hosts().network().inject("node-1", "node-2", noise);
        }
        cluster.hosts().network().inject("node-1", "node-2", withChecksum(new byte[] {(byte) 0xBE, 0x1F, 2}));
        cluster.pass(Duration.ofSeconds(2));
        cluster.await(publish(1, 1, AT_LEAST_ONCE));

        assertThat(count(2, Counter.FRAMES_DAMAGED)).isEqualTo(100);
        assertThat(count(2, Counter.FRAMES_UNKNOWN_VERSION)).isEqualTo(1);
        assertThat(heard.numbers()).containsExactly(1);
        assertThat(Logs.take(Level.WARNING)).hasSize(2).anyMatch(line -> line.contains("version 2"));
    }

    private static byte[] withChecksum(byte[] frame) {
        CRC32C checksum = new CRC32C();
        checksum.update(frame);
        return ByteBuffer.allocate(frame.length + 4)
                .put(frame)
                .putInt((int) checksum.getValue())
                .array();
    }
}
