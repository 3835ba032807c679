package io.belfry.itests;

import static io.belfry.itests.Instance.heardBy;
import static io.belfry.itests.Nodes.node;
import static io.belfry.itests.Nodes.numbers;
import static io.belfry.itests.Nodes.publish;
import static io.belfry.itests.Nodes.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each policy against its row in the table. Node 1 publishes the numbers 0 to 299, and node 2 those from 300 to 599. */
@ExtendWith(Nodes.class)
@Tag("every-provider")
class PoliciesIT {
    @Test
    void localStaysOnThePublishingNode() {
        var first = Instance.on(1, "g", "local");
        var second = Instance.on(2, "g", "local");
        var third = Instance.on(3, "g", "local");

        publishOnTwoNodes();

        assertThat(first.heard()).isEqualTo(numbers(0, 300));
        assertThat(second.heard()).isEqualTo(numbers(300, 300));
        assertThat(third.heard()).isEmpty();
    }

    @Test
    void allGivesEveryInstanceEveryEventInEachPublishersOrder() {
        var instances = List.of(Instance.on(1, "g", "all"), Instance.on(2, "g", "all"), Instance.on(3, "g", "all"));

        publishOnTwoNodes();

        assertThat(instances).allSatisfy(instance -> {
            assertThat(instance.heard()).filteredOn(number -> number < 300).isEqualTo(numbers(0, 300));
            assertThat(instance.heard()).filteredOn(number -> number >= 300).isEqualTo(numbers(300, 300));
        });
    }

    @Test
    void oneChoosesASingleInstanceAndPrefersALocalOne() {
        var third = Instance.on(3, "g", "one");
        var second = Instance.on(2, "g", "one");

        publishOnTwoNodes();

        assertThat(heardBy(second, third)).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(second.heard()).containsAll(numbers(300, 300));
    }

    @Test
    void roundRobinGivesEachInstanceItsTurn() {
        Instance[] instances = {
            Instance.on(1, "g", "round-robin"), Instance.on(2, "g", "round-robin"), Instance.on(3, "g", "round-robin")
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
        var stuck = Instance.blockedOn(3, "g", "least-loaded");
        publish(1, 1000, 2000);
        publish(2, 3000, 2000);
        Nodes.eventually().until(() -> stuck.account().path("backlog").asInt() == 4000);
        var idle = Instance.on(2, "g", "least-loaded");

        publish(1, 0, 300);
        publish(2, 300, 300);

        Nodes.eventually()
                .untilAsserted(() -> assertThat(idle.heard()).containsExactlyInAnyOrderElementsOf(numbers(0, 600)));
        assertThat(stuck.account().path("backlog").asInt()).isEqualTo(4000);
    }

    @Test
    void byKeySendsAKeyToTheSameInstanceFromEveryPublisher() {
        Instance[] instances = {
            Instance.on(1, "g", "by-key:/key"), Instance.on(2, "g", "by-key:/key"), Instance.on(3, "g", "by-key:/key")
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
        var oldest = Instance.on(3, "g", "singleton");
        var first = Instance.on(1, "g", "singleton");
        var second = Instance.on(2, "g", "singleton");

        publishOnTwoNodes();

        assertThat(oldest.heard()).containsExactlyInAnyOrderElementsOf(numbers(0, 600));
        assertThat(heardBy(first, second)).isEmpty();
    }

    @Test
    void aCustomSelectorDecidesWhetherOrNotThePublishingNodeHasAnInstance() {
        var even = Instance.on(3, "g", "even-odd");
        var odd = Instance.on(2, "g", "even-odd");

        publishOnTwoNodes();

        assertThat(even.heard()).hasSize(300).doesNotHaveDuplicates().allMatch(number -> number % 2 == 0);
        assertThat(odd.heard()).hasSize(300).doesNotHaveDuplicates().allMatch(number -> number % 2 == 1);
    }

    @Test
    void aCustomSelectorDecidesForANodeThatLacksTheApplication() {
        node(1).exec("bundle:uninstall " + Nodes.PROBE);
        var even = Instance.on(2, "g", "even-odd");
        var odd = Instance.on(3, "g", "even-odd");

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
