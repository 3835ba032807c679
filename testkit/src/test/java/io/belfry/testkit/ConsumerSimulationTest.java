package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.internal.simulation.ConsumerSimulation;
import io.belfry.testkit.internal.simulation.StorageSimulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ConsumerSimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 40);

    @Test
    void everyPromiseToConsumersHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<String, Long> facts = new ConcurrentSkipListMap<>();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed -> run(seed).facts().forEach((kind, count) -> facts.merge(kind, count, Long::sum)));

        System.out.println(
                "Simulated consumers with " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + facts);
        if (ONLY == null && SEEDS >= 40) {
            assertThat(facts).containsKeys("Append", "Stored", "Took", "Ending", "UNKNOWN");
        }
    }

    @Test
    void aSeedReplaysExactly() {
        Logs.keepOnly(Level.SEVERE);

        assertThat(run(1)).isEqualTo(run(1));
    }

    private static StorageSimulation.Summary run(long seed) {
        try {
            return ConsumerSimulation.run(seed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
