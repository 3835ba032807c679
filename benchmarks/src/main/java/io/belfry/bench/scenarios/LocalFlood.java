package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.LocalSystem;
import java.util.List;

/** A flood within one JVM. An event counts once, when all of the listeners have it. */
public record LocalFlood(int listeners, List<Entrant<LocalSystem>> entrants) implements Scenario<LocalSystem> {
    @Override
    public String name() {
        return "local-" + listeners;
    }

    @Override
    public String unit() {
        return Flood.UNIT;
    }

    @Override
    public double run(Class<? extends LocalSystem> system, Launcher launcher, Pace pace) {
        try (Jvm jvm = launcher.launch("node")) {
            jvm.startLocal(system, listeners);
            return Flood.eventsPerSecond(jvm, jvm, pace.localWarmUp(), pace.measure());
        }
    }
}
