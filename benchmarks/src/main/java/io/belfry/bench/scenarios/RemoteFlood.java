package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.roles.FloodRole;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A flood from one JVM to a listener in another, over loopback. */
public record RemoteFlood(String name, Optional<String> baseline, List<NamedSystem<RemoteSystem>> namedSystems)
        implements Scenario<RemoteSystem> {
    @Override
    public Effort effort() {
        return Effort.ENGINE;
    }

    @Override
    public Run start(Class<? extends RemoteSystem> system, Launcher launcher, Duration warmUp) {
        JvmPair pair = JvmPair.start(launcher, FloodRole.class, system, "publisher", "subscriber");
        return new Flood(name, Flood.UNIT, pair.near(), pair.far(), pair.both()).warmedUp(warmUp);
    }
}
