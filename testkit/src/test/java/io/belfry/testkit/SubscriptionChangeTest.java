package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubscriptionChangeTest extends ClusterFixture {
    private static final NotificationFilter ANY = NotificationFilter.any();
    private static final NotificationFilter DIGITS =
            NotificationFilter.builder().payload("/number", "[0-9]").build();
    private static final NotificationFilter EVEN =
            NotificationFilter.builder().payload("/number", ".*[02468]$").build();
    private static final List<Selector> POLICIES = List.of(
            Selectors.all(),
            Selectors.one(),
            Selectors.roundRobin(),
            Selectors.leastLoaded(),
            Selectors.singleton(),
            Selectors.byKey("/number"));

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatIsQueuedAndWhatAPublisherWaitsWithIsHeardBeforeWhatTheNewFilterPasses(int publisher) {
        runOnThreads(2, "slow.after.millis", 3_600_000);
        Heard heard = listen(app(2, Selectors.all()).capacity(8)).block();
        var flood = new Thread(() -> publish(publisher, upTo(40)));
        flood.start();
        cluster.await(
                "the publisher to wait", () -> heard.calls() == 1 && flood.getState() == Thread.State.TIMED_WAITING);

        cluster.await(heard.registration.change(Selectors.all(), DIGITS));
        heard.unblock();
        cluster.await("the flood to end", () -> !flood.isAlive());
        cluster.await(heard.registration.change(Selectors.all(), EVEN));
        publish(publisher, range(40, 44));
        cluster.settle();

        assertThat(heard.numbers())
                .startsWith(upTo(41).toArray(Integer[]::new))
                .endsWith(40, 42)
                .hasSize(42);
        assertThat(heard.missed()).isZero();
    }

    @ParameterizedTest
    @EnumSource(Guarantee.class)
    void underAnyChangesAmongEventsOnTheirWayEachIsHeardOnce(Guarantee guarantee) {
        for (int seed = 1; seed <= 40; seed++) {
            cluster = TestCluster.simulated(3, seed, Map.of());
            cluster.loseFrames(guarantee == Guarantee.AT_LEAST_ONCE ? 0.1 : 0);
            var random = new Random(seed);
            Heard heard = listen(2, Selectors.all());
            List<CompletableFuture<Receipt>> receipts = new ArrayList<>();
            for (int number = 0; number < 200; number++) {
                receipts.add(publish(
                        1 + random.nextInt(3),
                        number,
                        MessageProperties.builder().guarantee(guarantee).build()));
                if (random.nextInt(10) == 0) {
                    var unused = heard.registration.change(
                            POLICIES.get(random.nextInt(POLICIES.size())), random.nextBoolean() ? ANY : DIGITS);
                }
                cluster.pass(Duration.ofMillis(random.nextInt(3)));
            }
            cluster.loseFrames(0);
            cluster.settle();

            assertThat(receipts)
                    .as("seed %d", seed)
                    .allMatch(receipt -> cluster.await(receipt).delivered());
            assertThat(allOf(heard)).as("seed %d", seed).isEqualTo(upTo(200));
            cluster.close();
        }
    }

    @Test
    void theInstanceKeepsItsAgeAndWhatItReplacedIsLetGo() {
        simulate(3);
        Heard oldest = listen(2, Selectors.singleton());
        Heard younger = listen(3, Selectors.singleton());

        cluster.await(oldest.registration.change(Selectors.singleton(), DIGITS));
        cluster.pass(Duration.ofMinutes(1));
        publish(1, upTo(5));
        cluster.settle();

        assertThat(oldest.numbers()).isEqualTo(upTo(5));
        assertThat(subscriptionsSeenBy(1))
                .map(SubscriptionView::id)
                .containsExactly(oldest.registration.id(), younger.registration.id());
        assertThat(cluster.node(1).view().absentGroups()).isEmpty();
    }

    @Test
    void noClaimLapses() {
        simulate(2);
        Selector owner = Selectors.owner("/number");
        Heard heard = listen(2, owner);
        cluster.await(heard.registration.claim("7"));
        cluster.settle();

        for (int round = 0; round < 50; round++) {
            publish(1 + round % 2, List.of(7));
            var unused = heard.registration.change(owner, round % 2 == 0 ? DIGITS : ANY);
            cluster.pass(Duration.ofMillis(round % 4));
        }
        cluster.settle();

        assertThat(heard.count()).isEqualTo(50);
        assertThat(cluster.node(1).view().claims(heard.registration.id())).containsExactly("7");
        assertThat(count(2, Counter.CLAIMS)).isOne();
    }

    @Test
    void aChangeThatIsRefusedLeavesTheSubscriptionAsItWas() {
        simulate(1);
        Heard heard = listen(1, Selectors.all());
        var async = app(1, Selectors.all()).toAsync(tick -> CompletableFuture.completedFuture(null));

        assertThatThrownBy(() -> heard.registration.change(Selectors.leader(), ANY))
                .hasMessageContaining("data changes only");
        assertThatThrownBy(() -> heard.registration.change(Selectors.exclusive(), ANY))
                .hasMessageContaining("Only a plain listener");
        assertThatThrownBy(() -> async.change(Selectors.one(), ANY)).hasMessageContaining("Only a plain listener");
        publish(1, upTo(2));
        cluster.settle();
        heard.registration.close();

        assertThat(heard.numbers()).isEqualTo(upTo(2));
        assertThatThrownBy(() -> heard.registration.change(Selectors.all(), EVEN))
                .hasMessageContaining("has ended");
    }
}
