package io.belfry.itests;

import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After each fault the cluster is whole again by itself, with every subscription. */
@ExtendWith(SharedNodes.class)
@Tag("long")
@Tag("every-provider")
class HealingIT {
    static final Duration WHOLE_AGAIN = Duration.ofSeconds(60);

    private final Map<Integer, ProbeListener> instances = new TreeMap<>();
    private String policy;

    @AfterEach
    void restoreGrace() throws IOException {
        setGrace(Duration.ofMinutes(5));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aNodeReturnsFromAFreezeThatOutlastsItsSubscriptionsElsewhere(int frozen) throws IOException {
        setGrace(Duration.ofSeconds(10));
        listenOnEveryNode("all");
        KarafNode witness = node(frozen % 3 + 1);

        SharedNodes.signal("-STOP", frozen);
        try {
            eventually()
                    .during(Duration.ofSeconds(15))
                    .until(() -> witness.json("belfry:subscriptions --json").size() == 2);
        } finally {
            SharedNodes.signal("-CONT", frozen);
        }

        assertWholeAgain("a freeze of node-" + frozen);
        assertEveryNodeReachesEveryInstance();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void eachNumberedEventIsDeliveredOrReportedLostWhenANodeIsKilledAndRestarted(int victim) {
        listenOnEveryNode("round-robin");
        List<ProbeListener> workers = new ArrayList<>(instances.values());
        int steady = victim % 3 + 1;
        int hasty = steady % 3 + 1;
        long reportedBefore = SharedNodes.dropped(List.of(node(hasty)));
        var reliable = Flow.atLeastOnce(steady, 0);
        var plain = Flow.atMostOnce(hasty, 10_000_000);

        node(victim).kill();
        assertWholeAgain("a kill of node-" + victim, victim);
        workers.add(instances.get(victim));
        eventually().until(() -> !instances.get(victim).heard().isEmpty());
        Flow.Sent confirmed = reliable.end();
        Flow.Sent unconfirmed = plain.end();
        SharedNodes.settle();

        List<Integer> heard = ProbeListener.heardBy(workers.toArray(ProbeListener[]::new));
        assertThat(confirmed.missingFrom(heard)).isEmpty();
        // The victim may have heard some events that it had no time to account for.
        assertThat((long) unconfirmed.missingFrom(heard).size())
                .isLessThanOrEqualTo(SharedNodes.dropped(List.of(node(hasty))) - reportedBefore);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aLoneSurvivorGoesOnDeliveringAndTheTwoOthersReturnToIt(int survivor) {
        listenOnEveryNode("all");
        int[] victims = IntStream.rangeClosed(1, 3).filter(n -> n != survivor).toArray();
        IntStream.of(victims).forEach(victim -> node(victim).kill());
        IntStream.of(victims).forEach(victim -> SharedNodes.awaitUnreachable(survivor, victim));

        SharedNodes.publish(survivor, 0, 100);
        instances.get(survivor).assertHeardInOrder(100);

        assertWholeAgain("a kill of all but node-" + survivor, victims);
        assertEveryNodeReachesEveryInstance();
    }

    private static void setGrace(Duration grace) throws IOException {
        for (KarafNode node : all()) {
            SharedNodes.configure(node, "io.belfry", "member.grace.millis", grace.toMillis());
        }
    }

    private void listenOnEveryNode(String word) {
        policy = word;
        all().forEach(node -> instances.put(node.number(), ProbeListener.on(node.number(), "g", policy)));
    }

    /** Starts the given nodes, with their applications, and waits until every node knows every instance. */
    private void assertWholeAgain(String fault, int... restarted) {
        long start = System.nanoTime();
        SharedNodes.restart(restarted);
        IntStream.of(restarted).forEach(node -> instances.put(node, ProbeListener.on(node, "g", policy)));
        List<String> ids = instances.values().stream().map(ProbeListener::id).toList();
        Providers.awaitAllOn(SharedNodes.PROVIDER);
        eventually()
                .untilAsserted(() -> assertThat(all())
                        .allSatisfy(node -> assertThat(
                                        node.json("belfry:subscriptions --json").findValuesAsText("id"))
                                .containsAll(ids)));
        Duration taken = Duration.ofNanos(System.nanoTime() - start);
        System.out.printf("Whole on %s %d ms after %s.%n", SharedNodes.PROVIDER, taken.toMillis(), fault);
        assertThat(taken).isLessThan(WHOLE_AGAIN);
    }

    private void assertEveryNodeReachesEveryInstance() {
        all().forEach(node -> node.exec("probe:publish --at-least-once " + (1000 + node.number()) + " 1"));
        assertThat(instances.values())
                .allSatisfy(instance -> assertThat(instance.heard()).endsWith(1001, 1002, 1003));
    }
}
