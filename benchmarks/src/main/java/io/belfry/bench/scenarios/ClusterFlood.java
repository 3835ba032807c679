package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.ClusterRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** A client in its own JVM, and three servers. Several kinds of work share a launch, since it takes a cluster of JVMs long to warm up. */
public record ClusterFlood(List<ClusterSystem.Work> works, Effort effort, List<NamedSystem<ClusterSystem>> namedSystems)
        implements Scenario<ClusterSystem> {
    private static final int WARM_UP_TURNS = 4;

    @Override
    public String name() {
        return names().get(0);
    }

    @Override
    public List<String> names() {
        return works.stream().map(work -> work.scenario).toList();
    }

    @Override
    public Run start(Class<? extends ClusterSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        List<Integer> ports = BenchPorts.freeBases(ClusterSystem.MEMBERS + 1);
        int servers = ClusterSystem.InJvms.class.isAssignableFrom(system) ? ClusterSystem.MEMBERS : 0;
        List<MeasuredJvm> jvms = IntStream.rangeClosed(0, servers)
                .mapToObj(each -> launcher.launch(each == servers ? "client" : "node-" + each, ClusterRole.class))
                .toList();
        MeasuredJvm.startTogether(
                jvms, each -> List.of(each == servers ? "connect" : "serve", system, ports, folder, each));
        Run run = length -> works.stream()
                .map(work -> {
                    Duration share = length.dividedBy(works.size());
                    return new Figure(
                            work.scenario,
                            work.unit,
                            jvms.get(servers).work(share, "flood", work, share).get(0));
                })
                .toList();
        for (int turn = 0; turn < WARM_UP_TURNS; turn++) {
            run.sample(warmUp.dividedBy(WARM_UP_TURNS));
        }
        return run;
    }
}
