package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.mdsal.BridgeReport.State;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opendaylight.mdsal.dom.api.DOMEvent;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;

class PoliciesTest extends Controllers {
    @ParameterizedTest
    @ValueSource(strings = {"at-most-once", "at-least-once"})
    void underAllEveryListenerHearsEachOnceInOrderWithItsTimeAndNothingEchoes(String guarantee) {
        start("guarantee", guarantee);
        listenOn(one, two, three);

        publish(one, 0, 50);
        settle();
        publish(two, 50, 50);
        settle();
        // Each passes through the queue in which an echo would wait.
        all.forEach(controller -> controller.publish(Fans.stalled(100)));
        settle();

        assertThat(all).allSatisfy(controller -> {
            assertThat(controller.trays())
                    .startsWith(numbers(0, 100).toArray(Integer[]::new))
                    .hasSize(103);
            assertThat(controller.heard)
                    .allMatch(heard -> ((DOMEvent) heard).getEventInstant().equals(Fans.TIME));
        });
        assertThat(all)
                .map(controller -> controller.node.view().counters().get(Counter.PUBLISHED))
                .containsExactly(51L, 51L, 1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "round-robin", "least-loaded"})
    void workThatIsSharedOutIsHeardOnOneMemberWhichIsThePublishersIfThatListens(String policy) {
        start("policy", policy);
        listenOn(two, three);

        publish(one, 0, 40);
        publish(three, 40, 40);
        settle();

        assertThat(Stream.concat(two.trays().stream(), three.trays().stream()))
                .containsExactlyInAnyOrderElementsOf(numbers(0, 80));
        assertThat(three.trays()).containsAll(numbers(40, 40));
        assertThat(two.count(BridgeCounter.ALREADY_HEARD) + three.count(BridgeCounter.ALREADY_HEARD))
                .isEqualTo(40);
        assertThat(one.row(Fans.STALLED).orElseThrow().in()).isEqualTo(State.IDLE);
        assertThat(three.bridge.report().problems())
                .filteredOn(problem -> problem.contains("does not keep " + policy))
                .hasSize(policy.equals("one") ? 0 : 1);
    }

    @Test
    void aMemberSharesTheWorkOnlyWhileItHasAListener() {
        start("policy", "round-robin");
        var leaving = two.listen();
        listenOn(three);
        awaitBridged(two);
        publish(one, 0, 10);
        settle();
        assertThat(two.trays()).hasSize(5);

        leaving.close();
        cluster.await(
                "the subscription to end",
                () -> one.node.view().members().get(1).subscriptions() == 0);
        publish(two, 10, 10);
        settle();

        assertThat(three.trays()).hasSize(15).containsAll(numbers(10, 10));
    }

    @Test
    void anAtLeastOnceEventThatALeavingListenerNeverHadGoesToAnotherMember() {
        start("policy", "singleton");
        var release = new CompletableFuture<Void>();
        var leaving = two.listen(Fans.NAME, notification -> release.join());
        awaitBridged(two);
        listenOn(three);
        var unused = two.put(Fans.stalled(0));
        var receipt = publishInBelfry(one, Map.of("tray", 1));
        cluster.await("MD-SAL to queue it", () -> two.count(BridgeCounter.REPUBLISHED) == 1);

        leaving.close();
        release.complete(null);

        assertThat(cluster.await(receipt).delivered()).isTrue();
        assertThat(three.trays()).containsExactly(1);
    }

    @Test
    void underLocalOnlyWhatBelfrysOwnPublishersSayOnThatMemberComesIn() {
        start("policy", "local");
        listenOn(one, two, three);

        publish(one, 0, 1);
        cluster.await(publishInBelfry(two, Map.of("tray", 1)));
        settle();

        assertThat(all).map(Controller::trays).containsExactly(List.of(0), List.of(1), List.of());
    }

    @Test
    void aFilterHoldsBackWhatComesInAndAChangeOfItAppliesAtOnce() {
        start("filter", "{\"payload\":{\"/tray\":\"1\"}}");
        listenOn(two);
        publish(one, 0, 12);
        settle();
        assertThat(two.trays()).containsExactly(1, 10, 11);

        two.bridge.configure(rule("policy", "one"));
        cluster.await(
                "the new rule",
                () -> two.row(Fans.STALLED).orElseThrow().policy().equals("one"));
        awaitBridged(two);
        cluster.await("an event to pass", () -> {
            publish(one, 7, 1);
            return two.trays().contains(7);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-most-once", "at-least-once"})
    void rulesThatChangeUnderAStreamLoseAndRepeatNothing(String guarantee) {
        start("guarantee", guarantee);
        listenOn(two);
        List<String> policies = List.of("singleton", "all", "round-robin", "by-key:/tray", "all");

        for (int round = 0; round < 20; round++) {
            numbers(round * 200, 200).forEach(tray -> {
                var unused = one.put(Fans.stalled(tray));
            });
            String policy = policies.get(round % policies.size());
            two.bridge.configure(rule(
                    "guarantee",
                    guarantee,
                    "policy",
                    policy,
                    "filter",
                    "{\"payload\":{\"/tray\":\"[0-9]{1," + (5 + round) + "}\"}}"));
            cluster.await(
                    "the new rule",
                    () -> two.row(Fans.STALLED).orElseThrow().policy().equals(policy));
        }
        cluster.await("all to be sent", () -> one.count(BridgeCounter.SENT) == 4000);
        settle();

        assertThat(two.trays()).containsExactlyInAnyOrderElementsOf(numbers(0, 4000));
    }

    @Test
    void itListensOnlyWhileSomebodyInTheClusterWantsTheType() {
        start();
        awaitOut(one, State.IDLE);
        publish(one, 0, 1);
        assertThat(one.node.view().counters()).containsEntry(Counter.PUBLISHED, 0L);

        var listener = two.listen();
        awaitBridged(two);
        listener.close();
        all.forEach(controller -> awaitOut(controller, State.IDLE));

        var subscription = three.node
                .broker()
                .subscribe("fans:*")
                .selector(Selectors.all())
                .to(event -> {});
        awaitOut(one, State.ACTIVE);
        subscription.close();
        awaitOut(one, State.IDLE);
    }

    @Test
    void subscribersInBelfryGetTheRulesPriorityAndGuaranteeAndARecordingPlaysBackEverywhere() {
        start("priority", "high", "guarantee", "at-least-once");
        List<Event<JsonNotification>> events = new CopyOnWriteArrayList<>();
        cluster.await(three.node
                .broker()
                .subscribe(Fans.STALLED)
                .selector(Selectors.all())
                .toEvents(events::add)
                .spread());
        listenOn(one, two);
        publish(one, 7, 1);
        settle();

        Event<JsonNotification> event = events.getFirst();
        assertThat(event.priority()).isEqualTo(Priority.HIGH);
        assertThat(event.guarantee()).isEqualTo(Guarantee.AT_LEAST_ONCE);
        assertThat(event.payload()).isEqualTo(Map.of("tray", 7));
        assertThat(event.metadata())
                .containsEntry("timestamp", "2030-01-31T08:00:00.123456789Z")
                .containsEntry("mdsal", Map.of("member", "node-1", "heard", true, "revision", "2030-01-01"));

        cluster.await(one.node
                .broker()
                .publish(
                        event.notification(),
                        MessageProperties.builder().metadata(event.metadata()).build()));
        settle();
        assertThat(List.of(one, two)).map(Controller::trays).containsOnly(List.of(7, 7));
    }

    @Test
    void aTypesOwnRuleGoesBeforeItsModules() {
        var settings = rule("direction", "in");
        settings.putAll(Map.of("rule.rest.types", "fans", "rule.rest.direction", "out"));
        start(Map.of(), 16, service -> service, settings);

        awaitOut(one, State.OFF);

        assertThat(one.bridge.report().rows())
                .map(row -> row.type() + " " + row.rule() + " " + row.out() + " " + row.in())
                .containsExactly("fans:stalled fans OFF IDLE", "fans:started rest IDLE OFF");
    }

    @Test
    void whereMdsalHidesItsListenersTheRulesSayWhoHasOne() {
        start(
                Map.of(),
                16,
                service -> Reflection.newProxy(
                        DOMNotificationService.class, (proxy, method, arguments) -> method.invoke(service, arguments)),
                Map.of());
        one.bridge.configure(rule("direction", "out"));
        List.of(two, three).forEach(controller -> controller.bridge.configure(rule("policy", "round-robin")));
        listenOn(two, three);

        publish(one, 0, 4);
        publish(two, 4, 4);
        settle();

        assertThat(two.trays()).hasSize(6);
        assertThat(three.trays()).hasSize(2);
        assertThat(two.bridge.report().problems()).first().asString().contains("does not show its listeners");
    }
}
