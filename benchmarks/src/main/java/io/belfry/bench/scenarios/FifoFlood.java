package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.QueueSystem;
import io.belfry.bench.roles.FloodRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A flood through a queue on disk, to one consumer in the publisher's JVM. */
public record FifoFlood(List<NamedSystem<QueueSystem>> namedSystems) implements Scenario<QueueSystem> {
    @Override
    public String name() {
        return "fifo";
    }

    @Override
    public Effort effort() {
        return Effort.ENGINE;
    }

    @Override
    public Run start(Class<? extends QueueSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        MeasuredJvm jvm = launcher.launch("node", FloodRole.class);
        jvm.ask("queue", system, folder);
        return new Flood(name(), Flood.UNIT, jvm, jvm, List.of()).warmedUp(warmUp);
    }
}
