package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemoryView;
import io.belfry.testkit.internal.history.SignalFact.Heard;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A budget of 4 MiB gives a queue 1 MiB, which is ten of these events. */
class MemoryBudgetTest extends ClusterFixture {
    private static final int BUDGET = 4 << 20;
    private static final int FOR_EVER = 3_600_000;
    private static final String TEXT = "x".repeat(100_000);

    private final CountDownLatch gate = new CountDownLatch(1);

    @AfterEach
    void openGate() {
        gate.countDown();
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void blockedQueuesTogetherStayWithinTheBudgetAndAHealthyListenerHearsEverything(int node) {
        runOnThreads(2, "memory.max.bytes", BUDGET, "slow.after.millis", 1);
        for (int type : upTo(14)) {
            block(node, "t" + type);
            for (int event = 0; event < 20; event++) {
                node(1).publish(large("t" + type));
                assertThat(memory(node).used()).isLessThan(BUDGET + 3L * TEXT.length());
            }
        }
        cluster.node(1).set("slow.after.millis", FOR_EVER);
        cluster.await(
                "room to be made",
                () -> memory(node).used() < BUDGET * 7 / 8 && (node == 1 || count(1, Counter.QUEUED) == 0));
        Heard healthy = listen(node, Selectors.all());

        publish(1, upTo(20_000));

        cluster.await("all events", () -> healthy.count() == 20_000);
        assertThat(memory(node).isShort()).isTrue();
        assertThat(memory(node).holders().get(0).name()).matches("subscription node-\\d:\\d+ of t\\d+");
        gate.countDown();
        cluster.settle();
        assertThat(List.of(memory(1).used(), memory(2).used())).containsOnly(0L);
    }

    @Test
    void anEventThatManyQueuesHoldCountsOnce() {
        runOnThreads(1, "memory.max.bytes", BUDGET);
        upTo(100)
                .forEach(group ->
                        spread(node(1).subscribe("t").group("g" + group).to(event -> pass())));

        upTo(8).forEach(event -> assertThat(node(1).offer(large("t"))).isTrue());

        assertThat(memory(1).used()).isBetween(800_000L, 900_000L);
        assertThat(memory(1).holders()).hasSize(10).allMatch(holder -> holder.bytes() > 800_000);
    }

    @Test
    void memoryIsTakenBackFromTheStalledQueueThatHoldsMost() {
        runOnThreads(1, "memory.max.bytes", 2 * BUDGET, "slow.after.millis", FOR_EVER);
        ListenerRegistration small = block(1, "small");
        ListenerRegistration large = block(1, "large");
        upTo(3).forEach(event -> node(1).publish(large("small")));
        upTo(15).forEach(event -> node(1).publish(large("large")));

        cluster.node(1).set("memory.max.bytes", 3 * BUDGET / 8);

        cluster.await("room to be made", () -> memory(1).used() < memory(1).budget() * 13 / 16);
        assertThat(accountOf(small).dropped()).isEmpty();
        assertThat(accountOf(large).dropped()).containsOnlyKeys(Counter.DROPPED_FULL);
    }

    @Test
    void publishersOnAnotherMemberWaitForListenersThatAreOnlySlowerThanThey() {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        cluster.node(2).set("memory.max.bytes", 4 * BUDGET);
        AtomicInteger heard = new AtomicInteger();
        upTo(6).forEach(type -> spread(node(2).subscribe("t" + type)
                .group("g")
                .selector(Selectors.all())
                .to(event -> {
                    pass();
                    heard.incrementAndGet();
                })));
        Thread publisher = new Thread(() -> upTo(600).forEach(event -> {
            cluster.await(node(1).publish(large("t" + event % 6), AT_MOST_ONCE));
        }));
        publisher.setDaemon(true);
        publisher.start();

        cluster.await(
                "the publisher to wait",
                () -> Arrays.toString(publisher.getStackTrace()).contains("awaitRoom"));
        gate.countDown();

        cluster.await("all events", () -> heard.get() == 600);
    }

    @Test
    void anAtLeastOnceEventThatFindsNoMemoryIsRefusedAndNeverConfirmed() {
        runOnThreads(2, "slow.after.millis", FOR_EVER);
        cluster.node(2).set("memory.max.bytes", BUDGET / 4);
        Set<String> heard = ConcurrentHashMap.newKeySet();
        upTo(14).forEach(type -> spread(node(2).subscribe("t" + type)
                .group("g")
                .selector(Selectors.all())
                .to(event -> {
                    pass();
                    heard.add(event.eventType());
                })));

        List<CompletableFuture<Receipt>> receipts = upTo(14).stream()
                .map(type -> node(1).publish(large("t" + type), AT_LEAST_ONCE).toCompletableFuture())
                .toList();

        assertThat(failureOf(receipts.get(13))).hasMessageContaining("the memory budget of its member is used up");
        gate.countDown();
        cluster.await("every receipt", () -> receipts.stream().allMatch(CompletableFuture::isDone));
        cluster.settle();
        assertThat(heard).isNotEmpty();
        upTo(14).forEach(type ->
                assertThat(!receipts.get(type).isCompletedExceptionally()).isEqualTo(heard.contains("t" + type)));
    }

    @Test
    void anUnconfirmedEventWeighsMoreForEachInstanceThatIsToConfirmIt() {
        simulate(1, "memory.max.bytes", BUDGET);
        upTo(1000)
                .forEach(group ->
                        node(1).subscribe(Tick.class).group("g" + group).to(tick -> {}));

        List<CompletableFuture<Receipt>> receipts = upTo(100).stream()
                .map(number -> node(1).offer(new Tick(number), AT_LEAST_ONCE).toCompletableFuture())
                .toList();

        assertThat(memory(1).used()).isBetween(BUDGET / 4L, (long) BUDGET);
        assertThat(failureOf(receipts.get(99)).reason()).isEqualTo(PublishException.Reason.REFUSED);
        assertThat(cluster.await(receipts.get(0)).chosen()).isEqualTo(1000);
    }

    private ListenerRegistration block(int node, String type) {
        return spread(
                node(node).subscribe(type).group(type).selector(Selectors.all()).to(event -> pass()));
    }

    private void pass() {
        try {
            gate.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private MemoryView memory(int node) {
        return cluster.node(node).view().memory();
    }

    private static JsonNotification large(String type) {
        return JsonNotification.of(type, Map.of("text", TEXT));
    }
}
