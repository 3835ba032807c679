package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.api.admin.SubscriptionView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import org.junit.jupiter.api.Test;

class RegistryTest extends ClusterFixture {
    @Test
    void whatIsPublishedElsewhereAfterARegistrationHasSpreadReachesItEveryTime() {
        runOnThreads(3);

        for (int round = 0; round < 200; round++) {
            Heard heard = listen(app(1 + round % 3, Selectors.all()).group("round-" + round));
            publish(1 + (round + 1) % 3, List.of(round));

            cluster.await("round " + round, () -> heard.count() == 1);
            heard.registration.close();
        }
    }

    @Test
    void aRegistrationHasNotSpreadWhileAReachableMemberDoesNotKnowIt() {
        simulate(3);
        cluster.node(3).freeze();

        CompletableFuture<Void> spread =
                app(1, Selectors.all()).to(tick -> {}).spread().toCompletableFuture();
        cluster.pass(Duration.ofSeconds(5));
        assertThat(spread).isNotDone();

        cluster.node(3).crash();
        cluster.await(spread);
    }

    @Test
    void aSubscriberThatComesAsTheLastOtherLeavesReceives() {
        simulate(3);
        Heard present = listen(2, Selectors.roundRobin());

        for (int round = 0; round < 50; round++) {
            present.registration.close();
            present = listen(2 + round % 2, Selectors.roundRobin());
            cluster.await(publish(1, round, AT_LEAST_ONCE));

            assertThat(present.numbers()).containsExactly(round);
        }
    }

    @Test
    void gossipRepairsTheChangesThatWereLost() {
        simulate(2);
        Heard closed = listen(2, Selectors.all());
        cluster.loseFrames(1);
        closed.registration.close();
        ListenerRegistration added = app(2, Selectors.all()).to(tick -> {});
        cluster.pass(Duration.ofSeconds(2));

        cluster.heal();
        spread(added);

        assertThat(subscriptionsSeenBy(1)).map(SubscriptionView::id).containsExactly(added.id());
    }

    @Test
    void aMemberHearsThroughAThirdOfChangesOnOneThatItCannotReach() {
        simulate(3);
        Heard heard = listen(3, Selectors.all());
        cluster.hosts().network().cut("node-3", "node-1");
        cluster.settle();

        heard.registration.close();
        cluster.pass(Duration.ofSeconds(4));

        assertThat(subscriptionsSeenBy(1)).isEmpty();
    }

    @Test
    void anAbsentMembersSubscriptionsAreKeptForTheGracePeriodAndOnlyItCanBringThemBack() {
        simulate(3, "member.grace.millis", 10_000);
        Heard heard = listen(3, Selectors.all());
        cluster.hosts().network().cut("node-3", "node-1");

        cluster.pass(Duration.ofSeconds(9));
        assertThat(subscriptionsSeenBy(1)).singleElement().matches(view -> !view.isReachable());
        cluster.pass(Duration.ofSeconds(9));
        assertThat(subscriptionsSeenBy(1)).isEmpty();
        assertThat(subscriptionsSeenBy(2)).hasSize(1);

        cluster.heal();
        cluster.await(publish(1, 1, AT_LEAST_ONCE));
        assertThat(heard.numbers()).containsExactly(1);
    }

    @Test
    void aRestartEndsAMembersOldSubscriptionsAtOnceAndItLearnsTheOthers() {
        simulate(2);
        Heard stays = listen(1, Selectors.all());
        listen(2, Selectors.all());

        cluster.node(2).crash();
        cluster.node(2).start();
        cluster.await(publish(2, 1, AT_LEAST_ONCE));

        assertThat(subscriptionsSeenBy(1)).map(SubscriptionView::member).containsExactly("node-1");
        assertThat(stays.numbers()).containsExactly(1);
    }

    @Test
    void aLargeBucketReachesAMemberThatStartsLater() {
        simulate(2);
        cluster.node(1).stop();
        upTo(20_000).forEach(n -> node(2).subscribe("type-" + n).to(event -> {}));

        cluster.node(1).start();

        assertThat(cluster.node(1).view().members())
                .map(MemberView::subscriptions)
                .containsExactly(0, 20_000);
    }

    @Test
    void aMemberOfAnotherClusterAtAnOldMembersAddressIsIgnored() {
        simulate(2);
        Heard ours = listen(1, Selectors.all());
        listen(2, Selectors.all());
        cluster.node(2).crash();
        cluster.node(2).set("cluster.name", "other");
        cluster.node(2).host().start();
        Heard theirs = listen(2, Selectors.all());

        publish(1, List.of(1));
        publish(2, List.of(2));
        cluster.pass(Duration.ofSeconds(3));

        assertThat(ours.numbers()).containsExactly(1);
        assertThat(theirs.numbers()).containsExactly(2);
        assertThat(count(1, Counter.FRAMES_FOREIGN)).isPositive();
        assertThat(cluster.node(1).view().members())
                .map(MemberView::isReachable)
                .containsExactly(true, false);
        assertThat(cluster.node(1).view().problems()).singleElement().asString().contains("node-2", "another cluster");
    }

    @Test
    void anInterestListenerHearsOfTheFirstSubscriberAndTheLastInTheCluster() {
        simulate(3);
        List<Boolean> told = new ArrayList<>();
        node(1).registerInterestListener(Tick.class, told::add);
        cluster.settle();
        assertThat(told).isEmpty();

        Heard first = listen(2, Selectors.all());
        ListenerRegistration byPrefix = spread(node(3).subscribe("io.belfry.*").to(event -> {}));
        first.registration.close();
        cluster.settle();
        assertThat(told).containsExactly(true);

        byPrefix.close();
        cluster.settle();
        assertThat(told).containsExactly(true, false);
    }

    @Test
    void anInterestListenerThatComesLateIsToldAtOnceAndNothingAfterItCloses() {
        simulate(2);
        Heard heard = listen(2, Selectors.all());
        List<Boolean> told = new ArrayList<>();

        Registration interest = node(1).registerInterestListener(Tick.class.getName(), told::add);
        cluster.settle();
        interest.close();
        heard.registration.close();
        cluster.settle();

        assertThat(told).containsExactly(true);
    }

    @Test
    void aListThatLeavesOutTheMemberItselfIsSaidOnceAndLocalDeliveryGoesOn() {
        simulate(2);
        Heard heard = listen(1, Selectors.all());

        cluster.node(1).set("members", "node-2=127.0.0.1:2");
        cluster.pass(Duration.ofSeconds(21));
        assertThat(failureOf(publish(1, 1, AT_LEAST_ONCE))).hasMessageContaining("not connected to its cluster");

        assertThat(heard.numbers()).containsExactly(1);
        assertThat(cluster.node(1).view().provider()).isEmpty();
        assertThat(Logs.take(Level.SEVERE))
                .isEqualTo(cluster.node(1).view().problems())
                .singleElement()
                .asString()
                .contains("does not list this member, node-1");
    }
}
