package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Overflow;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LatestTest extends ClusterFixture {
    record Status(Integer port, int version) implements Notification {}

    private final List<Status> heard = new CopyOnWriteArrayList<>();
    private final Semaphore turns = new Semaphore(0);

    @AfterEach
    void unblock() {
        turns.release(1_000_000);
    }

    @Test
    void onlyTheNewestWaitingEventOfEachKeyIsKeptAndItsReceiptCompletesTheOthers() {
        blockedListener(2);
        var receipts = upTo(300).stream()
                .map(n -> publish(new Status(n % 3, n), AT_LEAST_ONCE))
                .toList();
        cluster.await("all but three to be superseded", () -> count(2, Counter.DROPPED_SUPERSEDED) == 297);
        assertThat(receipts).noneMatch(CompletableFuture::isDone);

        unblock();
        cluster.settle();

        assertThat(heard)
                .containsExactly(new Status(-1, 0), new Status(0, 297), new Status(1, 298), new Status(2, 299));
        assertThat(receipts).allMatch(receipt -> receipt.join().delivered());
    }

    @Test
    void aFloodOfFewKeysNeverFillsTheQueueAndEventsWithoutTheKeyAreAllKept() {
        blockedListener(1);

        upTo(1000)
                .forEach(n -> assertThat(node(1).offer(new Status(n < 3 ? null : 1, n)))
                        .isTrue());
        unblock();
        cluster.settle();

        assertThat(heard).map(Status::version).containsExactly(0, 0, 1, 2, 999);
    }

    @Test
    void aSupersededEventFailsWithItsSuccessor() {
        runOnThreads(1, "listener.attempts", 1);
        spread(node(1).subscribe(Status.class).latestBy("/port").to(status -> {
            heard.add(status);
            turns.acquireUninterruptibly();
            throw new IllegalStateException("planted");
        }));
        node(1).publish(new Status(-1, 0));
        cluster.await("the listener to block", () -> heard.size() == 1);
        var superseded = publish(new Status(1, 1), AT_LEAST_ONCE);
        var unused = publish(new Status(1, 2), AT_LEAST_ONCE);

        unblock();

        assertThat(failureOf(superseded)).hasMessageContaining("planted");
    }

    @Test
    void anOlderEventThatArrivesLaterDoesNotSupersedeANewerOne() {
        runOnThreads(1);
        spread(node(1).subscribe(Status.class).latestBy("/port").capacity(2).to(this::hear));
        var first = List.of(publish(new Status(-1, 0), AT_LEAST_ONCE), publish(new Status(-2, 0), AT_LEAST_ONCE));
        var withoutCredit = publish(new Status(1, 1), AT_LEAST_ONCE);
        node(1).publish(new Status(1, 2));

        turns.release();
        cluster.await("the older to arrive", () -> count(1, Counter.DROPPED_SUPERSEDED) == 1);
        unblock();
        cluster.settle();

        assertThat(heard).endsWith(new Status(1, 2)).hasSize(first.size() + 1);
        assertThat(withoutCredit.join().delivered()).isTrue();
    }

    @Test
    void betweenMembersTheEventThatWasPublishedLaterIsKept() {
        runOnThreads(3);
        spread(node(3).subscribe(Status.class)
                .selector(Selectors.all())
                .latestBy("/port")
                .to(this::hear));
        node(3).publish(new Status(-1, 0));
        cluster.await("the listener to block", () -> heard.size() == 1);

        cluster.node(1).freeze();
        node(1).publish(new Status(1, 1));
        long published = System.currentTimeMillis();
        cluster.await("the clock to move", () -> System.currentTimeMillis() > published);
        node(2).publish(new Status(1, 2));
        cluster.await("the later to arrive", () -> count(3, Counter.INCOMING) == 1);
        cluster.heal();
        cluster.await("the earlier to arrive", () -> count(3, Counter.DROPPED_SUPERSEDED) == 1);
        unblock();
        cluster.settle();

        assertThat(heard).endsWith(new Status(1, 2));
    }

    @Test
    void aWrongPointerAndDropOldestAreRefused() {
        simulate(1);

        assertThatThrownBy(() -> node(1).subscribe(Status.class).latestBy("port"))
                .hasMessageContaining("starts with /");
        assertThatThrownBy(() -> node(1).subscribe(Status.class)
                        .latestBy("/port")
                        .overflow(Overflow.DROP_OLDEST)
                        .to(status -> {}))
                .hasMessageContaining("Choose one");
    }

    private void blockedListener(int member) {
        runOnThreads(2);
        spread(node(member)
                .subscribe(Status.class)
                .selector(Selectors.all())
                .capacity(512)
                .latestBy("/port")
                .to(this::hear));
        node(1).publish(new Status(-1, 0));
        cluster.await("the listener to block", () -> heard.size() == 1);
    }

    private void hear(Status status) {
        heard.add(status);
        turns.acquireUninterruptibly();
    }

    private CompletableFuture<Receipt> publish(Status status, MessageProperties properties) {
        return node(1).publish(status, properties).toCompletableFuture();
    }
}
