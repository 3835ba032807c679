package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import java.util.List;

/**
 * One way to measure systems against each other.
 *
 * @param <S> what it needs of a system
 */
public interface Scenario<S> {
    String name();

    String unit();

    List<Entrant<S>> entrants();

    /** Whether a run takes so long that {@code --quick} makes only one. */
    default boolean isLong() {
        return false;
    }

    /** Measures one system once, in JVMs that are gone when this returns or throws. */
    double run(Class<? extends S> system, Launcher launcher, Pace pace);
}
