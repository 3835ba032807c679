package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.opendaylight.yangtools.yang.data.spi.node.ImmutableNodes.leafNode;

import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.mdsal.BridgeReport.State;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ModelsTest extends Controllers {
    @Test
    void aMissingModelIsACountedErrorUntilItIsInstalled() {
        start();
        listenOn(two, three);
        three.install(Fans.OTHER_MODELS);
        awaitIn(three, State.NO_MODEL);

        assertThat(cluster.await(publishInBelfry(one, Map.of("tray", 1))).delivered())
                .isTrue();
        assertThat(three.count(BridgeCounter.NO_MODEL)).isOne();
        assertThat(three.row(Fans.STALLED).orElseThrow().lastError())
                .hasValue("No model on node-3 defines fans:stalled.");
        assertThat(three.bridge.report().problems())
                .containsExactly("Rule fans: the module fans is not installed on this member.");

        three.install(Fans.MODELS);
        awaitBridged(three);
        publish(one, 2, 1);
        settle();

        assertThat(two.trays()).containsExactly(1, 2);
        assertThat(three.trays()).containsExactly(2);
        assertThat(three.bridge.report().problems()).isEmpty();
    }

    @Test
    void aWholeModuleThatIsMissingIsCountedTooAndFollowedWhenItComes() {
        start(Map.of(), 16, service -> service, Map.of());
        three.install(Fans.OTHER_MODELS);
        all.forEach(controller -> controller.bridge.configure(Map.of("rule.fans.types", "fans")));
        awaitOut(one, State.ACTIVE);
        publish(one, 1, 1);
        cluster.settle();
        assertThat(three.row("fans:*").orElseThrow().counts()).containsEntry(BridgeCounter.NO_MODEL, 1L);

        three.install(Fans.MODELS);
        listenOn(three);
        cluster.await("an event to pass", () -> {
            publish(one, 2, 1);
            return !three.trays().isEmpty();
        });

        assertThat(three.row("fans:*").orElseThrow().counts()).containsEntry(BridgeCounter.NO_MODEL, 1L);
    }

    @Test
    void aMemberWithoutTheModelTakesNoShareOfTheWork() {
        start("policy", "round-robin");
        listenOn(two, three);
        three.install(Fans.OTHER_MODELS);
        cluster.await(
                "the subscription to end",
                () -> one.node.view().members().get(2).subscriptions() == 0);

        publish(one, 0, 6);
        settle();

        assertThat(two.trays()).isEqualTo(numbers(0, 6));
    }

    @Test
    void aMisfitFailsItsReceiptAtOnceWithTheTypeAndLeafButNoValueAndTheNextEventPasses() {
        start();
        listenOn(two);

        assertThatThrownBy(() -> cluster.await(publishInBelfry(one, Map.of("tray", "secret"))))
                .hasMessageContaining("fans:stalled does not fit its schema at tray")
                .hasMessageNotContaining("secret");
        cluster.await(publishInBelfry(one, Map.of("tray", 2)));

        assertThat(two.trays()).containsExactly(2);
        assertThat(two.count(BridgeCounter.MISFIT)).isOne();
        assertThat(two.count(BridgeCounter.MISSED)).isZero();
        assertThat(two.node.view().counters())
                .containsEntry(Counter.DROPPED_LISTENER_FAILED, 1L)
                .containsEntry(Counter.RETRIED, 0L);
        assertThat(two.row(Fans.STALLED).orElseThrow().lastError())
                .hasValue("fans:stalled does not fit its schema at tray.");
    }

    @Test
    void aFailedReceiptIsToldWithoutWhatAListenerSaidOfThePayload() {
        start(Map.of("listener.attempts", 1), 16, service -> service, rule("guarantee", "at-least-once"));
        var subscription = two.node
                .broker()
                .subscribe(Fans.STALLED)
                .selector(Selectors.all())
                .toEvents(event -> {
                    throw new IllegalStateException(event.payload().toString());
                });
        cluster.await(subscription.spread());
        awaitOut(one, State.ACTIVE);

        one.publish(Fans.stalled(1, "secret"));

        cluster.await("the receipt to fail", () -> one.count(BridgeCounter.UNSENT) == 1);
        assertThat(one.row(Fans.STALLED).orElseThrow().lastError())
                .hasValue("The receipt of a fans:stalled failed: " + subscription.id() + " could not take it.");
    }

    @Test
    void whatCannotBeEncodedOrIsTooLargeIsCountedWhereItWasPublished() {
        start(Map.of("event.max.bytes", 1024), 16, service -> service, rule());
        listenOn(two);

        one.publish(new Fans.Sample(Fans.container(Fans.NAME, leafNode(Fans.name("tray"), "seven"))));
        assertThat(one.row(Fans.STALLED).orElseThrow().lastError()).hasValue("fans:stalled cannot be encoded at tray.");
        one.publish(Fans.stalled(1, "x".repeat(2000)));
        publish(one, 2, 1);
        settle();

        cluster.await(
                "both to be counted", () -> one.count(BridgeCounter.UNSENT) == 2 && one.count(BridgeCounter.SENT) == 1);
        assertThat(two.trays()).containsExactly(2);
    }

    @Test
    void anEventComesInUnderItsPublishersRevisionIfThatHasAListenerAndElseUnderOneThatHas() {
        start(Map.of(), 16, service -> service, Map.of());
        for (Controller controller : List.of(one, two)) {
            controller.install(Fans.BOTH_REVISIONS);
        }
        two.listen(Fans.OLDER_NAME, two.heard::add);
        all.forEach(controller -> controller.bridge.configure(rule()));
        listenOn(two, three);

        one.publish(Fans.stalled(Fans.OLDER_NAME, 1));
        settle();

        assertThat(two.heard).map(heard -> heard.getType().lastNodeIdentifier()).containsExactly(Fans.OLDER_NAME);
        assertThat(three.heard)
                .map(heard -> heard.getType().lastNodeIdentifier())
                .containsExactly(Fans.NAME);
    }

    @Test
    void aNotificationInsideADataNodeAndAnUnknownOneAreNamedAsProblems() {
        start("types", "fans:pulled, fans:stuck, vendor, fans:stalled");

        awaitOut(one, State.IDLE);

        assertThat(one.bridge.report().problems())
                .containsExactly(
                        "Rule fans: fans:pulled belongs to a data node, and the bridge carries only top-level notifications.",
                        "Rule fans: the module fans has no notification stuck.",
                        "Rule fans: the module vendor has no notification.");
    }

    @Test
    void wrongSettingsLeaveTheLastGoodOnesAtWork() {
        start();
        listenOn(two);

        all.forEach(controller -> controller.bridge.configure(rule("types", "doors", "policy", "some\u001b")));
        publish(one, 0, 1);
        settle();

        assertThat(two.trays()).containsExactly(0);
        assertThat(two.bridge.report().problems())
                .singleElement()
                .asString()
                .contains("refused", "\"some\\u001b\" is not a policy");
    }
}
