package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.SqsSystem;
import io.belfry.bench.sqs.SqsClientsRole;
import io.belfry.bench.sqs.SqsServerRole;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Clients in one JVM, and a server in another. An event counts once it is deleted. */
public record SqsLoad(List<NamedSystem<SqsSystem>> namedSystems) implements Scenario<SqsSystem> {
    @Override
    public String name() {
        return "sqs";
    }

    @Override
    public Effort effort() {
        return Effort.HTTP;
    }

    @Override
    public Run start(Class<? extends SqsSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        MeasuredJvm server = launcher.launch("server", SqsServerRole.class);
        MeasuredJvm clients = launcher.launch("clients", SqsClientsRole.class);
        int port = BenchPorts.freeBases(1).get(0);
        UUID secret = UUID.randomUUID();
        server.ask("serve", system, port, folder, secret);
        clients.ask("create", port, secret);
        clients.work(warmUp, "drive", warmUp);
        return length -> {
            long start = System.nanoTime();
            double events = clients.work(length, "drive", length).get(0);
            return List.of(new Figure(name(), Flood.UNIT, events * 1e9 / (System.nanoTime() - start)));
        };
    }
}
