package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.KarafNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("ci")
@ExtendWith(SharedNodes.class)
class OwnersIT {
    private static final int RATE = 10_000;

    @Test
    void theAlarmManagerEndsRightAfterEachInstanceIsUpdatedInTurnAndOneIsKilled() {
        all().forEach(node -> node.exec("feature:install belfry-examples"));
        try {
            awaitOwners(3);
            var stream = CompletableFuture.supplyAsync(
                    () -> node(1).exec("probe:alarms " + RATE), task -> new Thread(task).start());
            for (KarafNode node : all()) {
                awaitMoreAlarms();
                node.exec("bundle:update io.belfry.examples.sdn");
                awaitOwners(3);
            }
            awaitMoreAlarms();
            node(3).kill();
            awaitOwners(2);
            awaitMoreAlarms();
            node(1).exec("probe:release");

            List<String> lines = stream.join().lines().toList();
            System.out.println(lines.get(0) + " alarms were confirmed in " + lines.get(1) + " ms.");
            List<String> stored = new ArrayList<>();
            node(2).json("belfry:data-get operational /alarms")
                    .properties()
                    .forEach(device -> device.getValue()
                            .required("faults")
                            .forEach(fault -> stored.add(device.getKey() + "/" + fault.asText())));
            assertThat(stored).isNotEmpty().containsExactlyInAnyOrderElementsOf(lines.subList(2, lines.size()));
        } finally {
            node(1).exec("probe:release");
            if (!node(3).isRunning()) {
                SharedNodes.restart(3);
            }
            all().forEach(node -> node.exec("feature:uninstall belfry-examples"));
        }
    }

    @Test
    void theCommitOfAnExclusiveInstanceThatWasSuspendedIsFenced(@TempDir Path folder) throws IOException {
        Path first = folder.resolve("first");
        Path second = folder.resolve("second");
        node(2).exec("probe:exclusive " + quote(first));
        awaitLines(first, "active");
        node(3).exec("probe:exclusive " + quote(second));
        node(3).exec("probe:release");
        node(1).exec("probe:publish 0 1");
        awaitLines(first, "active", "handling");

        SharedNodes.signal("-STOP", 2);
        try {
            awaitLines(second, "active");
            node(1).exec("probe:publish --at-least-once 1 1");
            awaitLines(second, "active", "handling", "committed");
        } finally {
            SharedNodes.signal("-CONT", 2);
        }
        node(2).exec("probe:release");

        awaitLines(first, "active", "handling", "FENCED", "inactive");
    }

    private static void awaitLines(Path file, String... lines) {
        eventually().untilAsserted(() -> assertThat(file).hasContent(String.join("\n", lines)));
    }

    private static void awaitOwners(int instances) {
        eventually()
                .untilAsserted(() -> assertThat(node(1).json("belfry:owners --json"))
                        .filteredOn(group -> group.path("group").asText().equals("alarm-manager"))
                        .singleElement()
                        .satisfies(group -> {
                            assertThat(group.path("owners")).hasSize(instances);
                            assertThat(group.path("waiting_for").isNull()).isTrue();
                        }));
    }

    /** Two seconds' worth. */
    private static void awaitMoreAlarms() {
        long before = published();
        eventually().until(() -> published() > before + 2 * RATE);
    }

    private static long published() {
        return node(1).json("belfry:stats --json").required("published").asLong();
    }
}
