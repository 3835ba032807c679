package io.belfry.itests;

import static io.belfry.itests.ProbeListener.heardBy;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.numbers;
import static io.belfry.itests.SharedNodes.publish;
import static io.belfry.itests.SharedNodes.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each policy against its row in the table. Node 1 publishes the numbers 0 to 299, and node 2 those from 300 to 599. */
@ExtendWith(SharedNodes.class)
@Tag("every-provider")
class PoliciesIT {
    @Test
    void localStaysOnThePublishingNode() {
        var first = ProbeListener.on(1, "g", "local");
        var second = ProbeListener.on(2, "g", "local");
        var third = ProbeListener.on(3, "g", "local");

        publishOnTwoNodes();

        assertThat(first.heard()).isEqualTo(numbers(0, 300));
        assertThat(second.heard()).isEqualTo(numbers(300, 300));
        assertThat(third.heard()).isEmpty();
    }

    @Test
    void allGivesEveryInstanceEveryEventInEachPublishersOrder() {
        var instances = List.of(
                ProbeListener.on(1, "g", "all"), ProbeListener.on(2, "g", "all"), ProbeListener.on(3, "g", "all"));

        publishOnTwoNodes();

        assertThat(instances).allSatisfy(instance -> {
            assertThat(instance.heard()).filteredOn(number -> number < 300).isEqualTo(numbers(0, 300));
            assertThat(instance.heard()).filteredOn(number -> number >= 300).isEqualTo(numbers(300, 300));
        });
    }

    @Test
    void oneChoosesASingleInstanceAndPrefersALocalOne() {
        var third = ProbeListener.on(3, "g", "one");
        var second = ProbeListener.on(2, "g", "one");

        publishOnTwoNodes();

        assertThat(heardBy(second, third)).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(second.heard()).containsAll(numbers(300, 300));
    }

    @Test
    void roundRobinGivesEachInstanceItsTurn() {
        ProbeListener[] instances = {
            ProbeListener.on(1, "g", "round-robin"),
            ProbeListener.on(2, "g", "round-robin"),
            ProbeListener.on(3, "g", "round-robin")
        };

        publishOnTwoNodes();

        assertThat(heardBy(instances)).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(instances).allSatisfy(instance -> {
            assertThat(instance.heard()).hasSize(200);
            assertThat(instance.heard().stream()
                            .filter(number -> number < 300)
                            .map(number -> number % 3)
                            .distinct())
                    .hasSize(1);
        });
    }

    @Test
    void leastLoadedAvoidsTheInstanceWithABacklog() {
        var stuck = ProbeListener.blockedOn(3, "g", "least-loaded");
        publish(1, 1000, 2000);
        publish(2, 3000, 2000);
        SharedNodes.eventually().until(() -> stuck.account().path("backlog").asInt() == 4000);
        var idle = ProbeListener.on(2, "g", "least-loaded");

        publish(1, 0, 300);
        publish(2, 300, 300);

        SharedNodes.eventually()
                .untilAsserted(() -> assertThat(idle.heard()).containsExactlyInAnyOrderElementsOf(numbers(0, 600)));
        assertThat(stuck.account().path("backlog").asInt()).isEqualTo(4000);
    }

    @Test
    void byKeySendsAKeyToTheSameInstanceFromEveryPublisher() {
        ProbeListener[] instances = {
            ProbeListener.on(1, "g", "by-key:/key"),
            ProbeListener.on(2, "g", "by-key:/key"),
            ProbeListener.on(3, "g", "by-key:/key")
        };

        publishOnTwoNodes();

        assertThat(heardBy(instances)).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(instances)
                .allSatisfy(instance -> assertThat(instance.heard()).isNotEmpty());
        assertThat(Stream.of(instances)
                        .flatMap(instance -> instance.heard().stream()
                                .map(number -> number % 100)
                                .distinct()))
                .as("each instance's keys")
                .doesNotHaveDuplicates();
    }

    @Test
    void singletonGivesEverythingToTheOldestInstance() {
        var oldest = ProbeListener.on(3, "g", "singleton");
        var first = ProbeListener.on(1, "g", "singleton");
        var second = ProbeListener.on(2, "g", "singleton");

        publishOnTwoNodes();

        assertThat(oldest.heard()).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(heardBy(first, second)).isEmpty();
    }

    @Test
    void aCustomSelectorDecidesWhetherOrNotThePublishingNodeHasAnInstance() {
        var even = ProbeListener.on(3, "g", "even-odd");
        var odd = ProbeListener.on(2, "g", "even-odd");

        publishOnTwoNodes();

        assertThat(even.heard()).hasSize(300).doesNotHaveDuplicates().allMatch(number -> number % 2 == 0);
        assertThat(odd.heard()).hasSize(300).doesNotHaveDuplicates().allMatch(number -> number % 2 == 1);
    }

    @Test
    void aCustomSelectorDecidesForANodeThatLacksTheApplication() {
        node(1).exec("bundle:uninstall " + SharedNodes.PROBE);
        var even = ProbeListener.on(2, "g", "even-odd");
        var odd = ProbeListener.on(3, "g", "even-odd");

        for (int number = 0; number < 6; number++) {
            node(1).exec("belfry:publish --guarantee at-least-once probe:numbered '{\"number\":" + number
                    + ",\"key\":\"k\",\"padding\":\"\"}'");
        }

        assertThat(even.heard()).containsExactly(0, 2, 4);
        assertThat(odd.heard()).containsExactly(1, 3, 5);
    }

    private static void publishOnTwoNodes() {
        publish(1, 0, 300);
        publish(2, 300, 300);
        settle();
    }
}
