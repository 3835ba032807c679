package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrioritiesTest extends ClusterFixture {
    private static final int URGENT = -1;
    private static final int IDLE = -2;

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void underAFloodThatFillsASlowListenersQueueHighOvertakesAndLowStillAdvances(int node) {
        runOnThreads(2, "queue.capacity", 1000, "slow.after.millis", 3_600_000);
        Heard heard = listen(node, Selectors.all()).block();
        publish(1, List.of(0));
        cluster.await("the first call", () -> heard.calls() == 1);
        cluster.await(publish(1, IDLE, LOW));
        NotificationProviderService broker = node(1);
        CompletableFuture<Void> flood = CompletableFuture.runAsync(
                () -> range(1, 10_000).forEach(n -> broker.publish(new Tick(n))), task -> new Thread(task).start());
        cluster.await("a full queue", () -> accountOf(heard.registration).backlog() == 1000);

        cluster.await(publish(1, URGENT, HIGH));
        cluster.await("its arrival", () -> accountOf(heard.registration).backlog() == 1001);
        heard.let(20);
        cluster.await("twenty calls", () -> heard.count() == 20);

        assertThat(flood).isNotDone();
        assertThat(heard.numbers()).startsWith(0, URGENT, 1, 2).contains(IDLE);
        heard.unblock();
        cluster.await(flood);
    }

    @ParameterizedTest
    @ValueSource(strings = {"AT_MOST_ONCE", "AT_LEAST_ONCE"})
    void highOvertakesWhatWaitsForTheLinkWhicheverItsGuarantee(Guarantee guarantee) {
        simulate(2, "queue.capacity", 100_000, "queue.max.bytes", 1 << 30);
        Heard heard = listen(2, Selectors.all());
        cluster.node(2).freeze();
        publish(1, upTo(100_000));
        cluster.pass(Duration.ofMillis(500));
        long sent = count(1, Counter.ENVELOPES_SENT);

        publish(
                1,
                List.of(URGENT),
                MessageProperties.builder()
                        .priority(Priority.HIGH)
                        .guarantee(guarantee)
                        .build());
        cluster.heal();
        cluster.settle();

        assertThat(sent).as("the window holds the flood back").isLessThan(20_000);
        assertThat(heard.numbers().indexOf(URGENT)).isBetween(0, (int) sent + 1);
    }

    @Test
    void highGoesBeforeNormalBeforeLow() {
        simulate(1);
        Heard heard = listen(1, Selectors.local());

        publish(1, List.of(5, 6), LOW);
        publish(1, List.of(3, 4), AT_MOST_ONCE);
        publish(1, List.of(1, 2), HIGH);
        cluster.settle();

        assertThat(heard.numbers()).isEqualTo(range(1, 7));
    }

    @Test
    void eachLowerPriorityKeepsAboutASixteenthUnderAFloodOfHigh() {
        simulate(1);
        Heard heard = listen(1, Selectors.local());

        publish(1, Collections.nCopies(2000, URGENT), HIGH);
        publish(1, Collections.nCopies(2000, 0), AT_MOST_ONCE);
        publish(1, Collections.nCopies(2000, IDLE), LOW);
        cluster.settle();

        List<Integer> first = heard.numbers().subList(0, 1600);
        assertThat(Collections.frequency(first, IDLE)).isEqualTo(100);
        assertThat(Collections.frequency(first, 0)).isBetween(90, 100);
    }

    @Test
    void highHasAnEighthMoreRoom() {
        simulate(1, "queue.capacity", 80);
        Heard heard = listen(1, Selectors.local());

        upTo(100).forEach(n -> node(1).offer(new Tick(n)));
        upTo(100).forEach(n -> node(1).offer(new Tick(URGENT), HIGH));
        cluster.settle();

        assertThat(heard.count()).isEqualTo(90);
        assertThat(Collections.frequency(heard.numbers(), URGENT)).isEqualTo(10);
    }

    @Test
    void controlTrafficOvertakesAFlood() {
        simulate(2, "queue.capacity", 100_000, "queue.max.bytes", 1 << 30);
        listen(2, Selectors.all());
        publish(1, upTo(100_000));
        AtomicLong sentWhenSpread = new AtomicLong();

        cluster.await(app(1, Selectors.all())
                .to(tick -> {})
                .spread()
                .thenRun(() -> sentWhenSpread.set(count(1, Counter.ENVELOPES_SENT))));

        assertThat(sentWhenSpread.get()).isLessThan(100_000);
    }
}
