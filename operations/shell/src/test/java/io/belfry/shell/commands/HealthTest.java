package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.monitor.console.HealthCommand;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Parts;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The commands {@code health} and {@code versions}, with nothing but the broker. */
class HealthTest extends OnTwoMembers {
    @Test
    void healthFailsWhileAMemberIsUnreachableAndNamesIt() throws Exception {
        Parts parts = new Parts(Optional.of(cluster.node(1).view()), List::of, Optional.empty(), false, List.of());
        console.with(List.of(HealthCommand.class), new Monitor(() -> parts));
        assertThat(console.run("belfry:health")).isEqualTo("Healthy.");

        cluster.partition(2);
        console.assertFails("belfry:health", "Not healthy: node-2 is unreachable.");
        console.assertFails("belfry:health --json", "node-2 is unreachable.");

        cluster.heal();
        cluster.settle();
        assertThat(console.run("belfry:health --json")).isEqualTo("{\"healthy\":true,\"troubles\":[]}");
    }

    @Test
    void versionGivesEachMembersAndSaysWhoDidNotAnswer() throws Exception {
        console.with(List.of(VersionsCommand.class));
        String version = cluster.node(2).view().version();
        assertThat(version).matches("\\d+\\.\\d+\\.\\d+(-SNAPSHOT)?");
        assertThat(console.rows("belfry:versions --json"))
                .map(row -> row.get("version"))
                .containsExactly(version, version);

        cluster.node(2).crash();

        assertThat(console.run("belfry:versions --no-format").lines())
                .containsExactly("node-1\t" + version, "node-2\tno answer");
    }
}
