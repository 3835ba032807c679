package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One way to measure systems against each other. Its entrants run side by side and take turns. Several may share a
 * name, so that fewer JVMs run at once.
 *
 * @param <S> what it needs of a system
 */
public interface Scenario<S> {
    String name();

    /** Its own, and those of any that are measured in the same launch. */
    default List<String> names() {
        return List.of(name());
    }

    Effort effort();

    List<NamedSystem<S>> namedSystems();

    /** Another scenario, in which Belfry's figure is a limit for its figure in this one. */
    default Optional<String> baseline() {
        return Optional.empty();
    }

    /** Whether {@code --quick} has it without being asked. */
    default boolean isQuick() {
        return effort().isQuick();
    }

    /** Starts a system and warms it up. It runs until the launcher is closed. */
    Run start(Class<? extends S> system, Launcher launcher, Duration warmUp);
}
