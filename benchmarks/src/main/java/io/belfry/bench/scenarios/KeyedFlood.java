package io.belfry.bench.scenarios;

import io.belfry.bench.harness.KeyedSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.KeyedRole;
import java.time.Duration;
import java.util.List;

/** A flood within one JVM to one group, whose four instances share 100,000 keys. Successive events have the next key. */
public record KeyedFlood(List<NamedSystem<KeyedSystem>> namedSystems) implements Scenario<KeyedSystem> {
    @Override
    public String name() {
        return "keyed";
    }

    @Override
    public Effort effort() {
        return Effort.LOCAL;
    }

    @Override
    public boolean isQuick() {
        return false;
    }

    @Override
    public Run start(Class<? extends KeyedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm jvm = launcher.launch("node", KeyedRole.class);
        jvm.ask("start", system, 100_000);
        return new Flood(name(), Flood.UNIT, jvm, jvm, List.of()).warmedUp(warmUp);
    }
}
