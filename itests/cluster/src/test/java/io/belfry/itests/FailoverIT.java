package io.belfry.itests;

import static io.belfry.itests.ProbeListener.heardBy;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.numbers;
import static io.belfry.itests.SharedNodes.publish;
import static io.belfry.itests.SharedNodes.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNodes.class)
@Tag("every-provider")
class FailoverIT {
    @Test
    @Tag("long")
    void theSurvivorsTakeOverTheKeysOfAKilledInstanceAndKeepTheirOwn() {
        var first = ProbeListener.on(1, "g", "by-key:/key");
        var second = ProbeListener.on(2, "g", "by-key:/key");
        var third = ProbeListener.on(3, "g", "by-key:/key");
        publish(1, 0, 100);
        settle();
        Map<ProbeListener, List<Integer>> keysBefore = Map.of(first, first.heard(), second, second.heard());
        assertThat(third.heard()).isNotEmpty();

        node(3).kill();
        SharedNodes.awaitUnreachable(1, 3);
        publish(1, 100, 100);

        eventually()
                .untilAsserted(() -> assertThat(heardBy(first, second))
                        .filteredOn(number -> number >= 100)
                        .containsExactlyInAnyOrderElementsOf(numbers(100, 100)));
        keysBefore.forEach((survivor, keys) -> assertThat(survivor.heard())
                .containsAll(keys.stream().map(key -> key + 100).toList()));
    }

    @Test
    void noneOf400000AtLeastOnceEventsIsLostOrHeardTwiceBySurvivorsWhenANodeIsKilled() throws IOException {
        var first = ProbeListener.on(1, "g", "round-robin");
        var second = ProbeListener.on(2, "g", "round-robin");
        var victim = ProbeListener.on(3, "g", "round-robin");

        var receipts = CompletableFuture.runAsync(() -> node(1).exec("probe:publish --at-least-once 0 400000"));
        eventually()
                .pollInterval(Duration.ofMillis(5))
                .until(() -> receipts.isDone() || Files.size(victim.file()) > 200_000);
        node(3).kill();
        receipts.join();

        assertThat(victim.heard().size()).as("the victim's share, cut short").isBetween(1, 400_000 / 3 - 1);
        List<Integer> survivors = heardBy(first, second);
        assertThat(survivors.size() - Set.copyOf(survivors).size())
                .as("repeats among the survivors")
                .isZero();
        Set<Integer> heard = new HashSet<>(heardBy(first, second, victim));
        assertThat(IntStream.range(0, 400_000)
                        .filter(number -> !heard.contains(number))
                        .limit(20))
                .as("lost")
                .isEmpty();
    }

    @Test
    @Tag("ci")
    void aNodeThatStopsCleanlySendsWhatItHolds() {
        var listener = ProbeListener.on(2, "g", "all");
        node(3).exec("probe:publish --on-stop 0 100000");

        assertThat(node(3).stop()).as("stopped without being killed").isTrue();

        listener.assertHeardInOrder(100_000);
    }

    @Test
    @Tag("long")
    void atLeastOnceEventsSurviveRoundsOfStopsAndKills() throws IOException {
        List<ProbeListener> instances = new ArrayList<>(
                List.of(ProbeListener.on(2, "g", "round-robin"), ProbeListener.on(3, "g", "round-robin")));
        for (int round = 0; round < 8; round++) {
            int from = round * 300_000;
            ProbeListener victim = instances.get(round);
            long before = Files.size(victim.file());
            var receipts =
                    CompletableFuture.runAsync(() -> node(1).exec("probe:publish --at-least-once " + from + " 300000"));
            eventually()
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> receipts.isDone() || Files.size(victim.file()) > before + 100_000);
            if (round % 4 < 2) {
                node(victim.node()).kill();
            } else {
                assertThat(node(victim.node()).stop()).isTrue();
            }
            SharedNodes.restart(victim.node());
            instances.add(ProbeListener.on(victim.node(), "g", "round-robin"));
            receipts.join();
        }

        var heard = new BitSet();
        for (ProbeListener instance : instances) {
            List<Integer> numbers = instance.heard();
            assertThat(numbers.size() - new HashSet<>(numbers).size())
                    .as("repeats at %s", instance)
                    .isZero();
            numbers.forEach(heard::set);
        }
        assertThat(heard.nextClearBit(0))
                .as("the first number that nobody heard")
                .isEqualTo(8 * 300_000);
    }
}
