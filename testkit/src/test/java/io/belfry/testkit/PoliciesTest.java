package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.InstanceLocator;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoliciesTest extends ClusterFixture {
    private static final Selector LAST = (event, instances) -> List.of(instances.get(instances.size() - 1));

    @Test
    void localIsTheDefaultAndStaysOnThePublishingMember() {
        simulate(2);
        Heard first = listen(node(1).subscribe(Tick.class));
        Heard second = listen(node(2).subscribe(Tick.class));

        publish(1, upTo(5));
        publish(2, range(5, 8));
        cluster.settle();

        assertThat(first.numbers()).isEqualTo(upTo(5));
        assertThat(second.numbers()).isEqualTo(range(5, 8));
        assertThat(count(1, Counter.ENVELOPES_SENT)).isZero();
    }

    @Test
    void allReachesEveryInstanceFromEveryPublisher() {
        simulate(3);
        List<Heard> instances =
                Stream.of(1, 2, 3, 3).map(n -> listen(n, Selectors.all())).toList();

        publish(1, upTo(50));
        publish(2, range(50, 100));
        cluster.settle();

        assertThat(instances).allSatisfy(heard -> assertThat(allOf(heard)).isEqualTo(upTo(100)));
    }

    @Test
    void onePrefersALocalInstanceAndOtherwiseKeepsToOne() {
        simulate(3);
        Heard second = listen(2, Selectors.one());
        Heard third = listen(3, Selectors.one());

        publish(3, upTo(10));
        cluster.settle();
        assertThat(third.numbers()).isEqualTo(upTo(10));

        publish(1, range(10, 20));
        cluster.settle();
        assertThat(allOf(second, third)).isEqualTo(upTo(20));
        assertThat(second.count()).isIn(0, 10);
    }

    @Test
    void roundRobinGivesEachInstanceItsTurn() {
        simulate(3);
        List<Heard> instances =
                Stream.of(1, 2, 3).map(n -> listen(n, Selectors.roundRobin())).toList();

        publish(1, upTo(6));
        cluster.settle();

        assertThat(instances).map(Heard::numbers).containsExactly(List.of(0, 3), List.of(1, 4), List.of(2, 5));
    }

    @Test
    void leastLoadedAvoidsAnInstanceThatAnotherPublisherHasFilled() {
        runOnThreads(3);
        Heard busy = listen(2, Selectors.leastLoaded()).block();
        publish(2, upTo(1000));
        Heard idle = listen(3, Selectors.leastLoaded());
        BooleanSupplier idleIsChosen = () -> cluster.node(1).view().explain(new Tick(0), AT_MOST_ONCE).stream()
                .anyMatch(verdict -> verdict.cause() == Verdict.Cause.CHOSEN
                        && verdict.subscription().member().equals("node-3"));
        cluster.await("the load report", idleIsChosen);

        publish(1, range(1000, 1100));

        cluster.await("the idle instance to hear all", () -> idle.count() == 100);
        assertThat(busy.count()).isZero();
    }

    @ParameterizedTest
    @EnumSource(Guarantee.class)
    void inABurstLeastLoadedGivesAnInstanceThatIsAHundredTimesSlowerATenthAtMost(Guarantee guarantee) {
        runOnThreads(3);
        Heard slow = listen(3, Selectors.leastLoaded()).block();
        AtomicInteger quick = new AtomicInteger();
        spread(app(2, Selectors.leastLoaded()).to(tick -> {
            if (quick.incrementAndGet() % 100 == 0) {
                slow.let(1);
            }
        }));

        publish(1, upTo(300), MessageProperties.builder().guarantee(guarantee).build());
        cluster.await("the quick instance to hear nine tenths", () -> quick.get() >= 270);
        slow.unblock();
        cluster.settle();

        assertThat(slow.count() + quick.get()).isEqualTo(300);
    }

    @Test
    void whatWaitsForTheLeastLoadedGoesOnWhenItsPublisherStops() {
        runOnThreads(3);
        List<Heard> instances = Stream.of(2, 3)
                .map(n -> listen(n, Selectors.leastLoaded()).block())
                .toList();
        publish(1, upTo(100));

        cluster.node(1).stop();
        instances.forEach(Heard::unblock);
        cluster.settle();

        assertThat(allOf(instances.get(0), instances.get(1))).isEqualTo(upTo(100));
    }

    @Test
    void byKeyGivesAKeyToOneInstanceFromEveryPublisherAndInEitherForm() {
        simulate(3);
        List<Heard> instances = Stream.of(1, 2, 3)
                .map(n -> listen(n, Selectors.byKey("/number")))
                .toList();

        publish(1, upTo(300));
        upTo(300).forEach(n -> node(2).publish(JsonNotification.of(Tick.class.getName(), Map.of("number", n))));
        cluster.settle();

        assertThat(instances).allSatisfy(heard -> assertThat(heard.count()).isBetween(140, 260));
        assertThat(instances.stream().flatMap(heard -> heard.numbers().stream().distinct()))
                .containsExactlyInAnyOrderElementsOf(upTo(300));
    }

    @Test
    void byKeyMovesOnlyTheKeysOfAnInstanceThatLeavesAndGivesThemBackToItsSuccessor() {
        simulate(3);
        Selector byNumber = Selectors.byKey("/number");
        Heard stays = listen(1, byNumber);
        listen(2, byNumber);
        Heard leaves = listen(3, byNumber);
        publish(1, upTo(300));
        cluster.settle();
        List<Integer> keptKeys = stays.numbers();

        cluster.node(3).crash();
        publish(1, upTo(300));
        cluster.settle();
        List<Integer> secondRound = stays.numbers().subList(keptKeys.size(), stays.count());
        assertThat(secondRound).containsAll(keptKeys).hasSizeGreaterThan(keptKeys.size());
        assertThat(secondRound)
                .allMatch(key -> keptKeys.contains(key) || leaves.numbers().contains(key));

        cluster.node(3).start();
        Heard successor = listen(3, byNumber);
        publish(1, upTo(300));
        cluster.settle();
        assertThat(successor.numbers()).isEqualTo(leaves.numbers());
    }

    @Test
    void singletonIsTheOldestAndEachSideOfAPartitionHasOne() {
        simulate(3);
        Heard oldest = listen(3, Selectors.singleton());
        Heard next = listen(2, Selectors.singleton());
        Heard youngest = listen(1, Selectors.singleton());

        publish(1, List.of(1));
        cluster.settle();
        cluster.partition(3);
        publish(1, List.of(2));
        publish(3, List.of(3));
        cluster.settle();

        assertThat(oldest.numbers()).containsExactly(1, 3);
        assertThat(next.numbers()).containsExactly(2);
        assertThat(youngest.numbers()).isEmpty();
    }

    @Test
    void theSurvivorsTakeOverTheShareOfAKilledInstance() {
        simulate(3);
        Heard first = listen(1, Selectors.roundRobin());
        Heard second = listen(2, Selectors.roundRobin());
        listen(3, Selectors.roundRobin());

        cluster.node(3).crash();
        publish(1, upTo(100));
        cluster.settle();

        assertThat(allOf(first, second)).isEqualTo(upTo(100));
        assertThat(second.count()).isEqualTo(50);
    }

    @Test
    void aCustomSelectorRunsOnThePublisherIfTheGroupHasAnInstanceThere() {
        simulate(2);
        List<String> offered = new ArrayList<>();
        listen(2, LAST);
        Heard local = listen(1, (event, instances) -> {
            instances.forEach(each -> offered.add(each.member() + " " + each.isLocal()));
            return LAST.select(event, instances);
        });

        publish(1, List.of(7));
        cluster.settle();

        assertThat(offered).containsExactly("node-2 false", "node-1 true");
        assertThat(local.numbers()).containsExactly(7);
        assertThat(count(1, Counter.ENVELOPES_SENT)).isZero();
    }

    @Test
    void aPublisherWithoutTheApplicationHasTheOldestInstanceForward() {
        simulate(3);
        Selector byParity = (event, instances) -> List.of(instances.get(((Tick) event).number() % 2));
        Heard oldest = listen(2, byParity);
        Heard other = listen(3, byParity);

        publish(1, upTo(6));
        cluster.settle();

        assertThat(oldest.numbers()).containsExactly(0, 2, 4);
        assertThat(other.numbers()).containsExactly(1, 3, 5);
        assertThat(count(2, Counter.FORWARDED)).isEqualTo(6);
    }

    @Test
    void aSelectorThatThrowsOrNamesAStrangerCostsOnlyItsOwnGroupTheEvent() {
        simulate(1);
        AtomicReference<InstanceLocator> stranger = new AtomicReference<>();
        Heard sound = listen(app(1, (event, instances) -> {
                    stranger.set(instances.get(0));
                    return instances;
                })
                .group("a-sound"));
        Heard throwing =
                listen(app(1, (event, instances) -> List.of(instances.get(9))).group("b-throwing"));
        Heard straying =
                listen(app(1, (event, instances) -> List.of(stranger.get())).group("c-straying"));

        Receipt receipt = cluster.await(publish(1, 1, AT_MOST_ONCE));
        cluster.settle();

        assertThat(sound.numbers()).containsExactly(1);
        assertThat(allOf(throwing, straying)).isEmpty();
        assertThat(receipt.dropped()).isEqualTo(2);
        assertThat(count(1, Counter.DROPPED_SELECTOR_FAILED)).isEqualTo(2);
    }

    @Test
    void instancesThatDisagreeFollowTheOldestAndTheViewShowsTheConflict() {
        simulate(2);
        Heard oldest = listen(2, Selectors.all());
        Heard upgraded = listen(1, Selectors.roundRobin());

        publish(1, upTo(4));
        cluster.settle();

        assertThat(List.of(oldest.numbers(), upgraded.numbers())).containsOnly(upTo(4));
        assertThat(subscriptionsSeenBy(1))
                .map(view -> view.policy() + " follows " + view.groupPolicy())
                .containsExactly("all follows all", "round-robin follows all");
    }

    @Test
    void aDefaultGroupIsNamedAfterTheBundleAndTheClassThatDeclaresTheLambda() {
        simulate(1);

        ListenerRegistration registration = node(1).registerNotificationListener(Tick.class, tick -> {});

        assertThat(registration.group()).isEqualTo("test/" + getClass().getName());
    }

    @Test
    void twoListenersThatWouldSplitEventsUnderADefaultNameAreRefused() {
        simulate(1);
        node(1).registerNotificationListener(Tick.class, tick -> {}, Selectors.roundRobin());

        assertThatThrownBy(() -> node(1).registerNotificationListener(Tick.class, tick -> {}, Selectors.roundRobin()))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("Give each a name with group(...)");
        assertThat(subscriptionsSeenBy(1)).hasSize(1);
    }

    @Test
    void twoListenersMayShareADefaultNameOnlyWhereEachGetsWhatItAskedFor() {
        simulate(1);
        node(1).registerNotificationListener(Tick.class, tick -> {});
        node(1).registerNotificationListener(Tick.class, tick -> {});

        assertThatThrownBy(() -> node(1).registerNotificationListener(Tick.class, tick -> {}, Selectors.all()))
                .hasMessageContaining("with the policy local");
    }

    @Test
    void aHundredGroupsOnOneFarMemberShareOneEnvelope() {
        simulate(2);
        List<Heard> groups = upTo(100).stream()
                .map(n -> listen(app(2, Selectors.roundRobin()).group("group-" + n)))
                .toList();

        publish(1, List.of(1), AT_MOST_ONCE);
        publish(1, List.of(2), AT_LEAST_ONCE);
        cluster.settle();

        assertThat(groups).allSatisfy(heard -> assertThat(allOf(heard)).containsExactly(1, 2));
        assertThat(count(1, Counter.ENVELOPES_SENT)).isEqualTo(2);
    }
}
