package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.belfry.testkit.internal.simulation.StorageSimulation;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StorageSimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 100);

    @Test
    void everyPromiseOfTreesTopicsAndBucketsHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<String, Long> facts = new ConcurrentSkipListMap<>();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed -> {
                    StorageSimulation.Summary run = assertDoesNotThrow(() -> StorageSimulation.run(seed));
                    facts.merge("Leaders", run.leaders(), Long::sum);
                    run.facts().forEach((kind, count) -> facts.merge(kind, count, Long::sum));
                });

        System.out.println(
                "Simulated storage with " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + facts);
        assertThat(facts).containsKeys("Committed", "Saw", "Changed", "Recorded", "Got", "Trimmed");
        if (ONLY == null && SEEDS >= 100) {
            assertThat(facts)
                    .as("the schedules reach every kind of trouble")
                    .containsKeys("Ending", "FAILED", "UNKNOWN");
            assertThat(facts.get("Leaders")).isGreaterThan(2L * SEEDS);
        }
    }

    @Test
    void eventsForAnotherMembersBindingsKeepTheirOrderThroughItsRestart() throws IOException {
        Logs.keepOnly(Level.SEVERE);

        assertThat(StorageSimulation.run(1660).facts()).containsKey("Ending");
    }

    @Test
    void aSeedReplaysExactly() throws IOException {
        Logs.keepOnly(Level.SEVERE);
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(StorageSimulation.run(seed)).isEqualTo(StorageSimulation.run(seed));
        }
    }
}
