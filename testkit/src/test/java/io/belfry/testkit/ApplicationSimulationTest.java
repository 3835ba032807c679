package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.simulation.ApplicationSimulation;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ApplicationSimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 100);

    @Test
    void everyPromiseToApplicationsHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<String, Long> counts = new ConcurrentSkipListMap<>();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed ->
                        ApplicationSimulation.run(seed).forEach((kind, count) -> counts.merge(kind, count, Long::sum)));

        System.out.println(
                "Simulated applications with " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + counts);
        if (ONLY == null && SEEDS >= 100) {
            assertThat(counts)
                    .containsKeys("confirmed", "increments", "crashes", "partitions", "failed stages")
                    .doesNotContainValue(0L);
        }
    }

    @Test
    void aKeyWaitsForTheEventsThatADeadPublisherLeftWithItsOldOwner() {
        Logs.keepOnly(Level.SEVERE);

        assertThat(ApplicationSimulation.run(895)).containsKey("crashes");
    }

    @Test
    void aSeedReplaysExactly() {
        Logs.keepOnly(Level.SEVERE);
        for (long seed = 1; seed <= 4; seed++) {
            assertThat(ApplicationSimulation.run(seed)).isEqualTo(ApplicationSimulation.run(seed));
        }
    }
}
