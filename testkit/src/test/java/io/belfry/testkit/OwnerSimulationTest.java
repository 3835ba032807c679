package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.belfry.testkit.internal.simulation.OwnerSimulation;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OwnerSimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 100);

    @Test
    void everyPromiseOfOwnersHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<String, Long> counts = new ConcurrentSkipListMap<>();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed -> assertDoesNotThrow(() -> OwnerSimulation.run(seed))
                        .forEach((kind, count) -> counts.merge(kind, count, Long::sum)));

        System.out.println(
                "Simulated owners with " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + counts);
        assertThat(counts).containsKeys("Told", "Handled", "Confirmed", "Fenced");
        if (ONLY == null && SEEDS >= 100) {
            assertThat(counts)
                    .as("the schedules reach every kind of trouble")
                    .containsKeys("Left", "Ending", "Struck", "Apart")
                    .doesNotContainValue(0L);
        }
    }

    @Test
    void aSeedReplaysExactly() throws IOException {
        Logs.keepOnly(Level.SEVERE);
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(OwnerSimulation.run(seed)).isEqualTo(OwnerSimulation.run(seed));
        }
    }
}
