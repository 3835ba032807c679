package io.belfry.bench.scenarios;

import java.time.Duration;

/** How much time a kind of scenario gets. A network engine has far more code to compile than a local bus. */
@SuppressWarnings("ImmutableEnumChecker") // A pace is a record of immutable values.
public enum Effort {
    LOCAL(pace(2, 1.6, 0.6), pace(5, 5, 3)),
    LOCAL_LATENCY(pace(1, 1.5, 1.5), pace(3, 4, 6)),
    ENGINE(pace(1, 10, 2.1), pace(3, 20, 6)),
    ENGINE_LATENCY(pace(1, 9, 2.1), pace(3, 15, 6)),
    COMMIT(pace(1, 7, 1.5), pace(3, 20, 6)),
    TOPIC(pace(1, 25, 4.5), pace(3, 90, 12)),
    CLUSTER(pace(1, 48, 9), pace(2, 180, 27)),
    COST(pace(1, 24, 9), pace(1, 120, 30)),
    HTTP(pace(1, 25, 3), pace(3, 60, 9)),
    CROWD(pace(1, 2, 1.5), pace(3, 5, 6)),
    SHARDS(pace(1, 20, 9), pace(1, 60, 24)),
    SIMULATION(pace(1, 20, 1.5), pace(1, 400, 6)),
    IDLE(pace(1, 45, 15), pace(1, 60, 60));

    private final RunLength quick;
    private final RunLength full;

    Effort(RunLength quick, RunLength full) {
        this.quick = quick;
        this.full = full;
    }

    /** Whether {@code --quick} has scenarios of this kind without being asked. */
    boolean isQuick() {
        return this != CROWD && this != SHARDS && this != SIMULATION && this != IDLE;
    }

    public RunLength pace(boolean isQuick) {
        return isQuick ? quick : full;
    }

    private static RunLength pace(int rounds, double warmUpSeconds, double measureSeconds) {
        return new RunLength(
                rounds,
                Duration.ofMillis(Math.round(warmUpSeconds * 1e3)),
                Duration.ofMillis(Math.round(measureSeconds * 1e3)));
    }
}
