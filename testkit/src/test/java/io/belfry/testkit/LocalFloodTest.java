package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Notification;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A flood for listeners on the publisher's member is queued in batches, which must change nothing that can be seen. */
class LocalFloodTest extends ClusterFixture {
    record Tock(int number) implements Notification {}

    @Test
    void eachListenerHearsEachThreadsEventsOnceAndInOrderAndAllMemoryComesBack() {
        runOnThreads(1, "queue.capacity", 1024, "queue.max.bytes", 1 << 20, "slow.after.millis", 60_000);
        List<Heard> all = IntStream.range(0, 4).mapToObj(this::listener).toList();
        NotificationProviderService broker = node(1);
        int each = 50_000;

        IntStream.range(0, 3)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> range(thread * each, (thread + 1) * each)
                                .forEach(number -> broker.publish(new Tick(number))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(cluster::await);
        cluster.settle();

        assertThat(all).allSatisfy(heard -> {
            for (int thread = 0; thread < 3; thread++) {
                int from = thread * each;
                assertThat(heard.numbers().stream()
                                .filter(number -> number >= from && number < from + each)
                                .toList())
                        .isEqualTo(range(from, from + each));
            }
        });
        assertThat(count(1, Counter.CHOSEN))
                .isEqualTo(count(1, Counter.DELIVERED))
                .isEqualTo(4L * 3 * each);
        cluster.await("the memory to come back", () -> count(1, Counter.MEMORY_BYTES) == 0);
    }

    @Test
    void theFiguresOfABlockedListenerCountEveryEventAndCopiesShareTheirMemory() {
        runOnThreads(1);
        List<Heard> all = IntStream.range(0, 8)
                .mapToObj(number -> listener(number).block())
                .toList();

        publish(1, upTo(1000));

        assertThat(count(1, Counter.CHOSEN)).isEqualTo(count(1, Counter.QUEUED)).isEqualTo(8000);
        assertThat(accountOf(all.get(0).registration).backlog()).isEqualTo(1000);
        assertThat(count(1, Counter.MEMORY_BYTES))
                .as("less than an entry of 48 bytes for each copy would take")
                .isBetween(1000L * 128, 8000L * 48);
    }

    @Test
    void highOvertakesInTheMiddleOfABatch() {
        runOnThreads(1);
        Heard heard = listener(0).block();
        publish(1, upTo(200));
        heard.let(30);
        cluster.await("the next call", () -> heard.calls() == 31);

        cluster.await(publish(1, -1, HIGH));
        heard.unblock();
        cluster.settle();

        assertThat(heard.numbers().indexOf(-1)).isEqualTo(31);
    }

    @Test
    void aListenerThatClosesInTheMiddleOfABatchCostsTheOtherNothingAndIsCounted() {
        runOnThreads(1);
        Heard closing = listener(0).block();
        Heard staying = listener(1).block();
        publish(1, upTo(200));
        closing.let(30);
        cluster.await("the next call", () -> closing.calls() == 31);

        closing.registration.close();
        closing.unblock();
        staying.unblock();
        cluster.settle();

        assertThat(closing.numbers()).isEqualTo(upTo(31));
        assertThat(staying.numbers()).isEqualTo(upTo(200));
        assertThat(count(1, Counter.DROPPED_CLOSED)).isEqualTo(169);
        cluster.await("the memory to come back", () -> count(1, Counter.MEMORY_BYTES) == 0);
    }

    @Test
    void eventsForOtherListenersBetweenThemKeepTheirPlace() {
        simulate(1);
        Heard first = listener(0);
        List<Integer> both = new ArrayList<>();
        spread(node(1).subscribe(Notification.class)
                .to(event -> both.add(event instanceof Tick tick ? tick.number() : ((Tock) event).number())));

        upTo(1000).forEach(number -> node(1).publish(number % 50 == 0 ? new Tock(number) : new Tick(number)));
        cluster.settle();

        assertThat(both).isEqualTo(upTo(1000));
        assertThat(first.count()).isEqualTo(980);
    }

    @Test
    void aQueueTakesItsCapacityAndNoMore() {
        simulate(1, "queue.capacity", 1000, "queue.max.bytes", 1 << 20);
        Heard heard = listener(0);

        long taken = upTo(1100).stream()
                .filter(number -> node(1).offer(new Tick(number)))
                .count();
        cluster.settle();

        assertThat(taken).isEqualTo(1000);
        assertThat(heard.numbers()).isEqualTo(upTo(1000));
    }

    private Heard listener(int number) {
        return listen(node(1).subscribe(Tick.class).group("app-" + number).selector(Selectors.local()));
    }
}
