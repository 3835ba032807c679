package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RemoteSystem;
import java.util.List;

/** A flood from one JVM to a listener in another, over loopback. */
public record RemoteFlood(String name, List<Entrant<RemoteSystem>> entrants) implements Scenario<RemoteSystem> {
    @Override
    public String unit() {
        return Flood.UNIT;
    }

    @Override
    public double run(Class<? extends RemoteSystem> system, Launcher launcher, Pace pace) {
        try (Jvm publisher = launcher.launch("publisher");
                Jvm subscriber = launcher.launch("subscriber")) {
            Jvm.startPair(system, publisher, subscriber);
            return Flood.eventsPerSecond(publisher, subscriber, pace.remoteWarmUp(), pace.measure());
        }
    }
}
