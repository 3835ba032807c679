package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.numbers;
import static io.belfry.itests.SharedNodes.publish;
import static io.belfry.itests.SharedNodes.settle;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNodes.class)
class BundleUpdateIT {
    private static final String RECORD = "io.belfry.itests.probe.Numbered";

    @Test
    void anUpdatedBundleHearsItsRecordAsTheNewClassAndTheOldLoaderIsCollected() throws IOException {
        var before = ProbeListener.on(2, "g", "all");
        publish(1, 0, 100);
        settle();
        assertThat(before.heard()).isEqualTo(numbers(0, 100));

        for (int node : List.of(1, 2)) {
            node(node).exec("bundle:update " + SharedNodes.PROBE);
            eventually().ignoreExceptions().untilAsserted(() -> node(node).exec("probe:reset"));
        }
        var after = ProbeListener.on(2, "g", "all");
        publish(1, 100, 100);
        settle();

        assertThat(after.heard()).isEqualTo(numbers(100, 100));
        assertThat(node(1).json("belfry:subscriptions --json"))
                .map(row -> row.path("id").asText())
                .containsExactly(after.id());
        for (int node : List.of(1, 2)) {
            eventually()
                    .untilAsserted(() -> assertThat(JvmInspector.loadersOf(node(node), RECORD))
                            .as("loaders on node %d", node)
                            .isOne());
        }
    }
}
