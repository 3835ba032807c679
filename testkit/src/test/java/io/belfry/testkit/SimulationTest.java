package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import io.belfry.testkit.internal.simulation.Simulation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final Long ONLY = Long.getLong("belfry.seed");
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 100);

    @Test
    void everyPromiseHoldsUnderEverySeed() {
        Logs.keepOnly(ONLY == null ? Level.SEVERE : Level.INFO);
        Map<Counter, Long> counts = new ConcurrentHashMap<>();
        LongAdder heard = new LongAdder();

        (ONLY == null ? LongStream.rangeClosed(1, SEEDS) : LongStream.of(ONLY))
                .parallel()
                .forEach(seed -> {
                    Simulation.Summary run = Simulation.run(seed);
                    heard.add(run.heard());
                    run.counts().forEach((counter, count) -> counts.merge(counter, count, Long::sum));
                });

        System.out.println(
                "Simulated " + (ONLY == null ? SEEDS + " seeds" : "seed " + ONLY) + ": " + new TreeMap<>(counts));
        assertThat(heard.sum()).isPositive();
        if (ONLY == null && SEEDS >= 100) {
            assertThat(List.of(
                            Counter.FORWARDED,
                            Counter.FILTERED,
                            Counter.RETRIED,
                            Counter.CHOSEN_AGAIN,
                            Counter.RECEIPTS_FAILED,
                            Counter.FRAMES_RESENT,
                            Counter.FRAMES_REPEATED,
                            Counter.FRAMES_DAMAGED,
                            Counter.DROPPED_SLOW,
                            Counter.DROPPED_OLDEST,
                            Counter.DROPPED_NEWEST,
                            Counter.DROPPED_CLOSED,
                            Counter.DROPPED_LOST,
                            Counter.DROPPED_UNREACHABLE,
                            Counter.DROPPED_MEMBER_GONE,
                            Counter.DROPPED_EXPIRED))
                    .as("the schedules reach every kind of trouble")
                    .allMatch(counter -> counts.get(counter) > 0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "27, a successor goes away during its handover",
        "1805, a member restarts before the publisher has met it",
        "9571, an instance with another filter joins while least-loaded holds events"
    })
    void aRareScheduleBreaksNoPromise(long seed, String schedule) {
        Logs.keepOnly(Level.SEVERE);

        assertThat(Simulation.run(seed).heard()).as(schedule).isPositive();
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(Simulation.run(seed)).isEqualTo(Simulation.run(seed));
        }
    }
}
