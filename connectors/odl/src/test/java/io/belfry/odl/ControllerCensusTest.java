package io.belfry.odl;

import static java.net.InetSocketAddress.createUnresolved;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControllerCensusTest {
    private static final String ONE = "pekko://opendaylight-cluster-data@odl_0.sdn:2550";
    private static final String TWO = "pekko://opendaylight-cluster-data@127.0.0.1:2551";
    private static final String THREE = "pekko://opendaylight-cluster-data@[::1]:2552";

    @Test
    void thereIsNoListUntilEverySeedNodeHasBeenMet() {
        var census = new ControllerCensus(ONE, "member-1", List.of(ONE, TWO), Map.of());
        assertThat(census.list()).isEmpty();
        assertThat(census.obstacle().orElseThrow()).contains(TWO);

        census.see(TWO, "member-2");
        census.see(THREE, "member-3");

        assertThat(census.list().orElseThrow().members())
                .isEqualTo(Map.of(
                        "member-1",
                        createUnresolved("odl_0.sdn", 25_500),
                        "member-2",
                        createUnresolved("127.0.0.1", 25_510),
                        "member-3",
                        createUnresolved("[::1]", 25_520)));
    }

    @Test
    void aSeedNodeThatIsDownIsKnownFromTheLastRunAndOneThatIsNoLongerListedIsNot(@TempDir Path folder)
            throws IOException {
        Path file = folder.resolve("controllers");
        new ControllerList("member-1", Map.of(ONE, "member-1", TWO, "member-2", THREE, "member-3")).write(file);

        var census = new ControllerCensus(
                ONE,
                "member-1",
                List.of(ONE, TWO),
                ControllerList.read(file).orElseThrow().names());

        assertThat(census.list().orElseThrow().members()).containsOnlyKeys("member-1", "member-2");
    }

    @Test
    void twoControllersOfOneNameAreRefused() {
        var census = new ControllerCensus(ONE, "member-1", List.of(ONE, TWO), Map.of());

        census.see(TWO, "member-1");

        assertThat(census.list()).isEmpty();
        assertThat(census.obstacle().orElseThrow()).contains("the same role");
    }
}
