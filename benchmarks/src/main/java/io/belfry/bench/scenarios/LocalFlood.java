package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.FloodRole;
import java.time.Duration;
import java.util.List;

/** A flood within one JVM. An event counts once, when all of the listeners have it. */
public record LocalFlood(int listeners, List<NamedSystem<LocalSystem>> namedSystems) implements Scenario<LocalSystem> {
    @Override
    public String name() {
        return "local-" + listeners;
    }

    @Override
    public Effort effort() {
        return Effort.LOCAL;
    }

    @Override
    public Run start(Class<? extends LocalSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm jvm = launcher.launch("node", FloodRole.class);
        jvm.ask("local", system, listeners);
        return new Flood(name(), Flood.UNIT, jvm, jvm, List.of(jvm)).warmedUp(warmUp);
    }
}
