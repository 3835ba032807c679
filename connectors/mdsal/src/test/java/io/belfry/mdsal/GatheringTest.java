package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.mdsal.BridgeReport.State;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same application runs on every controller, and every controller publishes. */
class GatheringTest extends Controllers {
    @Test
    void theSingletonHearsEverythingAndTheRuleAdmitsThatOthersHearTheirOwn() {
        start("policy", "singleton");
        listenOn(two);
        listenOn(one, three);

        publishOnEach();

        assertThat(two.trays()).containsExactlyInAnyOrderElementsOf(numbers(0, 30));
        assertThat(one.trays()).isEqualTo(numbers(0, 10));
        assertThat(one.bridge.report().problems())
                .singleElement()
                .asString()
                .contains("Rule fans does not keep singleton", "type=belfry");
    }

    @ParameterizedTest
    @ValueSource(strings = {"singleton", "by-key:/tray", "round-robin", "one"})
    void listenersOfThePolicysServiceHearEachOnceInTheCluster(String policy) {
        start("policy", policy);
        all.forEach(controller -> controller.listenByPolicy(controller.heard::add));
        awaitBridged(one, two, three);

        publishOnEach();

        assertThat(all.stream().flatMap(controller -> controller.trays().stream()))
                .containsExactlyInAnyOrderElementsOf(numbers(0, 30));
        assertThat(all)
                .flatMap(controller -> controller.bridge.report().problems())
                .isEmpty();
        assertThat(all)
                .filteredOn(controller -> !controller.heard.isEmpty())
                .hasSize(policy.equals("singleton") ? 1 : 3);
    }

    @Test
    void aKeyGoesToOneMemberWhereverItIsPublished() {
        start("policy", "by-key:/tray");
        all.forEach(controller -> controller.listenByPolicy(controller.heard::add));
        awaitBridged(one, two, three);

        all.forEach(controller -> publish(controller, 0, 20));
        settle();

        assertThat(numbers(0, 20))
                .allSatisfy(tray -> assertThat(all)
                        .map(controller ->
                                controller.trays().stream().filter(tray::equals).count())
                        .containsExactlyInAnyOrder(0L, 0L, 3L));
    }

    @Test
    void bothKindsOfListenerOnTheChosenMemberHearEachOnce() {
        start("policy", "singleton");
        List<Integer> gathered = new CopyOnWriteArrayList<>();
        one.listenByPolicy(notification -> gathered.add(Fans.trayOf(notification)));
        listenOn(one);

        publish(one, 0, 10);
        publish(two, 10, 10);
        cluster.await(
                "both to hear all",
                () -> Stream.of(gathered, one.trays()).allMatch(trays -> trays.containsAll(numbers(0, 20))));
        cluster.settle();

        assertThat(List.of(gathered, one.trays()))
                .allSatisfy(trays -> assertThat(trays).hasSize(20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"both", "in", "out"})
    void withoutASharingRuleThePolicysServiceIsMdsals(String direction) {
        start("direction", direction);
        one.listenByPolicy(one.heard::add);
        awaitIn(one, direction.equals("out") ? State.OFF : State.ACTIVE);

        publish(one, 0, 5);
        settle();

        assertThat(one.trays()).isEqualTo(numbers(0, 5));
    }

    private void publishOnEach() {
        publish(one, 0, 10);
        publish(two, 10, 10);
        publish(three, 20, 10);
        settle();
    }
}
