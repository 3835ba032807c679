package io.belfry.itests;

import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.KarafNode;
import io.belfry.provider.amqp.TestBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each test leaves the nodes on Akka, as it found them. */
@ExtendWith(SharedNodes.class)
@Tag("ci")
class SwapIT {
    private static final int SECOND_RANGE = 10_000_000;

    @AutoClose
    private StatusPage page;

    @Test
    void streamsAndTheStatusPageRunThroughASwapToHazelcastAndBackWithEveryEventHeardOnceOrAccountedFor() {
        page = new StatusPage(Installed.onPath("chromium"), Installed.onPath("chromedriver"));
        page.open(node(1));
        var listener = ProbeListener.on(3, "g", "all");
        List<String> applications = all().stream().map(SwapIT::runOfTheProbe).toList();
        long droppedBefore = SharedNodes.dropped(all());
        var reliable = Flow.atLeastOnce(1, 0);
        var plain = Flow.atMostOnce(2, SECOND_RANGE);

        List<Integer> sentBetweenSwaps = new ArrayList<>();
        for (var swap : List.of(List.of("akka", "hazelcast"), List.of("hazelcast", "akka"))) {
            all().forEach(node -> Providers.swap(node, swap.get(0), swap.get(1)));
            Providers.awaitAllOn(swap.get(1));
            sentBetweenSwaps.addAll(SharedNodes.numbers(reliable.advance(), 200));
            eventually().untilAsserted(() -> {
                assertThat(page.text("#whose")).startsWith("node-1 on " + swap.get(1));
                assertThat(page.texts("#drawing .member.good")).hasSize(3);
                assertThat(page.text("#drawing .flow title")).contains("node-1 to node-3", "node-2 to node-3");
                assertThat(page.texts("#groups .fold")).containsExactly("g");
            });
        }
        assertThat(page.complaints()).isEmpty();
        Flow.Sent confirmed = reliable.end();
        Flow.Sent unconfirmed = plain.end();
        SharedNodes.settle();

        List<Integer> heard = listener.heard();
        assertThat(heard).doesNotHaveDuplicates();
        assertThat(confirmed.missingFrom(heard)).isSubsetOf(confirmed.reported());
        assertThat(sentBetweenSwaps).noneMatch(confirmed.reported()::contains);
        int cost = unconfirmed.missingFrom(heard).size()
                + confirmed.missingFrom(heard).size();
        assertThat(cost).as("events that the swaps cost").isPositive();
        eventually().untilAsserted(() -> {
            assertThat(SharedNodes.dropped(all()) - droppedBefore).isEqualTo(cost);
            assertThat(listener.account().required("dropped").asLong()).isEqualTo(cost);
        });
        assertThat(all()).map(SwapIT::runOfTheProbe).isEqualTo(applications);
        System.out.printf(
                "Swap: %d at-least-once events, %d failed; %d at-most-once events, %d dropped and counted.%n",
                confirmed.numbers().size(),
                confirmed.reported().size(),
                unconfirmed.numbers().size(),
                cost);
    }

    @Test
    void aWrongAmqpPasswordIsSaidOnceAndNeverShownAndTheRightOneFormsTheCluster() throws IOException {
        var local = ProbeListener.on(1, "near", "local");
        var far = ProbeListener.on(2, "far", "all");
        Providers.configureAmqp(node(1), "not-the-secret");
        Providers.swap(node(1), "akka", "amqp");

        eventually()
                .untilAsserted(() -> assertThat(node(1).exec("belfry:members"))
                        .containsPattern("Problem: .*password")
                        .doesNotContain("not-the-secret"));
        SharedNodes.publish(1, 0, 10);
        local.assertHeardInOrder(10);

        all().forEach(node -> Providers.configureAmqp(node, TestBroker.shared().password()));
        List.of(node(2), node(3)).forEach(node -> Providers.swap(node, "akka", "amqp"));
        Providers.awaitAllOn("amqp");
        node(1).exec("probe:publish --at-least-once 10 1000");
        all().forEach(node -> Providers.swap(node, "amqp", "akka"));
        Providers.awaitAllOn("akka");

        assertThat(far.heard()).isEqualTo(SharedNodes.numbers(10, 1000));
        assertThat(SharedNodes.takeErrors()).singleElement().asString().contains("password");
        assertThat(node(1).log())
                .content()
                .doesNotContain("not-the-secret", TestBroker.shared().password());
    }

    /** Declarative Services gives a component a new service id whenever its bundle is restarted or refreshed. */
    private static String runOfTheProbe(KarafNode node) {
        return node.exec("service:list io.belfry.itests.probe.Probe")
                .lines()
                .filter(line -> line.contains("service.id"))
                .findFirst()
                .orElseThrow();
    }
}
