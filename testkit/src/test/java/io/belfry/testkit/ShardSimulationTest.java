package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.belfry.testkit.internal.simulation.ShardSimulation;
import io.belfry.testkit.internal.simulation.StorageSimulation;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShardSimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 30);

    @Test
    void everyPromiseOfTheCatalogueAndTheRelayHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<String, Long> facts = new ConcurrentSkipListMap<>();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed -> {
                    StorageSimulation.Summary run = assertDoesNotThrow(() -> ShardSimulation.run(seed));
                    facts.merge("Leaders", run.leaders(), Long::sum);
                    run.facts().forEach((kind, count) -> facts.merge(kind, count, Long::sum));
                });

        System.out.println(
                "Simulated shards with " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + facts);
        assertThat(facts).containsKeys("Committed", "Saw", "Changed", "Recorded", "Got", "Trimmed");
        if (ONLY == null && SEEDS >= 30) {
            assertThat(facts)
                    .as("the schedules reach every kind of trouble")
                    .containsKeys("Ending", "FAILED", "UNKNOWN", "Moved", "Drained", "TopicDeleted", "ConsumerDefined");
            assertThat(facts.get("Leaders")).isGreaterThan(2L * SEEDS);
        }
    }

    @Test
    void aSeedReplaysExactly() throws IOException {
        Logs.keepOnly(Level.SEVERE);
        for (long seed = 1; seed <= 2; seed++) {
            assertThat(ShardSimulation.run(seed)).isEqualTo(ShardSimulation.run(seed));
        }
    }
}
