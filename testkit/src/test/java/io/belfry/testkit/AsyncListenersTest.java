package io.belfry.testkit;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.AsyncListener;
import io.belfry.api.Notification;
import io.belfry.api.Overflow;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored") // Most events are followed at their listener.
class AsyncListenersTest extends ClusterFixture {
    record Port(String device, int number) implements Notification {}

    /** Its stages end when the test says so. */
    static final class Stages<T> implements AsyncListener<T> {
        final List<T> started = new CopyOnWriteArrayList<>();
        final List<CompletableFuture<Void>> stages = new CopyOnWriteArrayList<>();

        @Override
        public CompletionStage<?> handle(T event) {
            var stage = new CompletableFuture<Void>();
            stages.add(stage);
            started.add(event);
            return stage;
        }

        void finish(T event) {
            stages.get(started.lastIndexOf(event)).complete(null);
        }

        void fail(T event) {
            stages.get(started.lastIndexOf(event)).completeExceptionally(new IllegalStateException("no route"));
        }
    }

    private final Stages<Port> ports = new Stages<>();

    @Test
    void anEventIsConfirmedWhenItsStageCompletesAndNoSooner() {
        simulate(2);
        spread(byDevice(2).toAsync(ports));

        var receipt = send("a", 1);
        pause();
        assertThat(ports.started).hasSize(1);
        assertThat(receipt).isNotDone();

        ports.finish(new Port("a", 1));
        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(count(2, Counter.DELIVERED)).isEqualTo(1);
    }

    @Test
    void noMoreStagesAreOpenThanTheConcurrencyAllows() {
        simulate(2);
        var ticks = new Stages<Tick>();
        spread(app(2, Selectors.roundRobin()).concurrency(3).toAsync(ticks));

        publish(1, upTo(10));
        pause();
        assertThat(ticks.started).map(Tick::number).containsExactly(0, 1, 2);

        ticks.finish(new Tick(1));
        pause();
        assertThat(ticks.started).map(Tick::number).containsExactly(0, 1, 2, 3);
    }

    @Test
    void aKeyWaitsThroughItsRetriesAndHoldsUpNoOther() {
        simulate(2);
        spread(byDevice(2).toAsync(ports));
        send("a", 1);
        send("a", 2);
        send("b", 1);
        pause();
        assertThat(ports.started).containsExactly(new Port("a", 1), new Port("b", 1));

        ports.fail(new Port("a", 1));
        pause();
        ports.finish(new Port("a", 1));
        pause();

        assertThat(ports.started)
                .containsExactly(new Port("a", 1), new Port("b", 1), new Port("a", 1), new Port("a", 2));
        assertThat(count(2, Counter.RETRIED)).isEqualTo(1);
    }

    @Test
    void aFailedStageAThrowAndANullEachFailTheReceiptAfterTheAttempts() {
        simulate(1, "listener.attempts", 3);
        List<Integer> calls = new ArrayList<>();
        spread(app(1, Selectors.local()).toAsync(tick -> {
            calls.add(tick.number());
            return switch (tick.number()) {
                case 0 ->
                    CompletableFuture.completedStage(0).thenRun(() -> {
                        throw new IllegalStateException("no route");
                    });
                case 1 -> throw new IllegalStateException("no port");
                default -> null;
            };
        }));

        assertThat(failureOf(publish(1, 0, AT_LEAST_ONCE)))
                .hasMessageContaining("threw java.lang.IllegalStateException: no route");
        assertThat(failureOf(publish(1, 1, AT_LEAST_ONCE))).hasMessageContaining("no port");
        assertThat(failureOf(publish(1, 2, AT_LEAST_ONCE))).hasMessageContaining("returned null");
        assertThat(calls).containsExactly(0, 0, 0, 1, 1, 1, 2, 2, 2);
    }

    @Test
    void aKeyMovesOnlyOnceItsStageHasCompleted() {
        simulate(2);
        List<String> told = new ArrayList<>();
        var first = spread(owner(1).onHandover(change -> told.add(change.loses("a") ? "loses" : "gains"))
                .toAsync(ports));
        var successor = new Stages<Port>();
        var second = spread(owner(2).toAsync(successor));
        cluster.await(first.claim("a"));
        send("a", 1);
        pause();

        cluster.await(second.claim("a"));
        send("a", 2);
        pause();
        assertThat(told).containsExactly("gains");
        assertThat(successor.started).isEmpty();

        ports.finish(new Port("a", 1));
        pause();
        assertThat(told).containsExactly("gains", "loses");
        assertThat(successor.started).containsExactly(new Port("a", 2));
    }

    @Test
    void theKeysOfAClosedInstanceWaitForItsOpenStage() {
        simulate(2);
        var first = spread(byDevice(2).toAsync(ports));
        var open = send("a", 1);
        send("a", 2);
        pause();

        first.close();
        var successor = new Stages<Port>();
        spread(byDevice(1).toAsync(successor));
        pause();
        assertThat(successor.started).isEmpty();

        ports.finish(new Port("a", 1));
        cluster.await("the successor's event", () -> !successor.started.isEmpty());
        successor.finish(successor.started.get(0));
        assertThat(cluster.await(open).delivered()).isTrue();
        cluster.await("the second event", () -> successor.started.contains(new Port("a", 2)));
        assertThat(ports.started).hasSize(1);
    }

    @Test
    void aStageThatAClosedListenerNeverCompletesIsNotKeptForGood() {
        simulate(1);
        var registration = spread(byDevice(1).toAsync(ports));
        node(1).publish(new Port("a", 1));
        pause();

        registration.close();
        cluster.settle();

        assertThat(count(1, Counter.MEMORY_BYTES)).isZero();
        assertThat(count(1, Counter.DROPPED_CLOSED)).isEqualTo(1);
    }

    @Test
    void oneStageThatHangsShowsAsBlockedThoughOthersEnd() {
        simulate(1);
        var registration = spread(byDevice(1)
                .toAsync(port ->
                        port.device().equals("a") ? new CompletableFuture<>() : CompletableFuture.completedStage(0)));
        node(1).publish(new Port("a", 1));

        for (int i = 0; i < 80; i++) {
            node(1).publish(new Port("b", i));
            cluster.pass(Duration.ofMillis(100));
        }

        assertThat(accountOf(registration).delivered()).isEqualTo(80);
        assertThat(accountOf(registration).blockedFor()).isPresent();
    }

    @Test
    void onlyTheLatestEventWaitsBehindAnOpenOneOfItsKey() {
        simulate(2);
        spread(node(2).subscribe(Port.class)
                .selector(Selectors.all())
                .latestBy("/device")
                .toAsync(ports));
        List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
        for (int number = 1; number <= 5; number++) {
            receipts.add(send("a", number));
            pause();
        }

        ports.finish(new Port("a", 1));
        pause();
        assertThat(ports.started).containsExactly(new Port("a", 1), new Port("a", 5));
        assertThat(receipts.subList(1, 5)).noneMatch(CompletableFuture::isDone);

        ports.finish(new Port("a", 5));
        assertThat(receipts).allMatch(receipt -> cluster.await(receipt).delivered());
    }

    @Test
    void aQueueThatDropsItsOldestStaysBoundedBehindABusyKey() {
        simulate(1);
        var registration =
                spread(byDevice(1).overflow(Overflow.DROP_OLDEST).capacity(10).toAsync(ports));
        for (int number = 0; number < 100; number++) {
            node(1).publish(new Port("a", number));
            cluster.pass(Duration.ofMillis(10));
        }

        assertThat(accountOf(registration).backlog()).isEqualTo(12);
    }

    @Test
    void theEventsOwnFieldsCanBeHad() {
        simulate(2);
        List<String> publishers = new ArrayList<>();
        spread(byDevice(2)
                .toEventsAsync(event -> CompletableFuture.completedStage(publishers.add(event.publisherId()))));

        cluster.await(send("a", 1));

        assertThat(publishers).containsExactly("node-1");
    }

    @Test
    void aBlockingListenerHasNoConcurrency() {
        simulate(1);

        assertThatThrownBy(() -> byDevice(1).concurrency(2).to(port -> {})).hasMessageContaining("Use toAsync");
        assertThatThrownBy(() -> byDevice(1).concurrency(0)).hasMessageContaining("1 to 65536");
    }

    @Test
    void anInstanceThatFollowsTheTreeHasOneStageOpenAndSkipsNoChange() {
        simulate(1);
        var changes = new Stages<DataChangeEvent>();
        DataBroker data = cluster.node(1).data();
        spread(data.watch(OPERATIONAL, PathPattern.parse("/ports/*")).toAsync(changes));
        pause();
        changes.finish(changes.started.get(0));
        cluster.await(data.newTransaction()
                .put(OPERATIONAL, DataPath.of("ports", "a"), 1)
                .commit());
        cluster.await(data.newTransaction()
                .put(OPERATIONAL, DataPath.of("ports", "b"), 1)
                .commit());

        for (int attempt = 0; attempt < 7; attempt++) {
            cluster.pass(Duration.ofSeconds(2));
            changes.fail(changes.started.get(1));
        }
        cluster.pass(Duration.ofSeconds(2));
        changes.finish(changes.started.get(1));
        pause();

        assertThat(changes.started)
                .map(DataChangeEvent::revision)
                .containsExactly(0L, 1L, 1L, 1L, 1L, 1L, 1L, 1L, 1L, 2L);
    }

    @Test
    void aGroupThatSharesTheTreeHasOneStageOpenForEachKey() {
        simulate(3);
        var changes = new Stages<DataChangeEvent>();
        DataBroker data = cluster.node(2).data();
        spread(data.watch(OPERATIONAL, PathPattern.parse("/ports/*"))
                .selector(Selectors.byKey())
                .toAsync(changes));
        int value = 0;
        for (String port : List.of("a", "a", "b")) {
            cluster.await(data.newTransaction()
                    .put(OPERATIONAL, DataPath.of("ports", port), ++value)
                    .commit());
        }
        pause();
        assertThat(changes.started).map(DataChangeEvent::revision).containsExactly(1L, 3L);

        changes.finish(changes.started.get(0));
        pause();

        assertThat(changes.started).map(DataChangeEvent::revision).containsExactly(1L, 3L, 2L);
    }

    private SubscriptionBuilder<Port> byDevice(int node) {
        return node(node).subscribe(Port.class).group("app").selector(Selectors.byKey("/device"));
    }

    private SubscriptionBuilder<Port> owner(int node) {
        return byDevice(node).selector(Selectors.owner("/device"));
    }

    private CompletableFuture<Receipt> send(String device, int number) {
        return node(1).publish(new Port(device, number), AT_LEAST_ONCE).toCompletableFuture();
    }

    private void pause() {
        cluster.pass(Duration.ofSeconds(1));
    }
}
