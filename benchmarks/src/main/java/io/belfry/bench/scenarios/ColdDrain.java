package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.SharedSystem;
import io.belfry.bench.roles.BystanderRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The 99th percentile of serial commits on three members: at rest, and while a consumer drains 1 GiB from disk. */
public record ColdDrain(List<NamedSystem<SharedSystem>> namedSystems) implements Scenario<SharedSystem> {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration REST = Duration.ofSeconds(10);

    @Override
    public String name() {
        return "cold-drain";
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends SharedSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        List<MeasuredJvm> members = IntStream.rangeClosed(1, 3)
                .mapToObj(number -> launcher.launch("node-" + number, BystanderRole.class))
                .toList();
        List<Integer> ports = BenchPorts.freeBases(members.size());
        MeasuredJvm.startTogether(
                members, member -> List.of("member", system, member, ports, folder.resolve("node-" + member)));
        members.get(0).work(PATIENCE, "drain", 100, REST.multipliedBy(4), folder);
        return length -> {
            List<Double> waits = members.get(0).work(PATIENCE, "drain", 1024, REST, folder);
            return List.of(
                    new Figure(name(), "ms at rest", waits.get(0)),
                    new Figure(name(), "ms beside draining 1 GiB", waits.get(1)));
        };
    }
}
