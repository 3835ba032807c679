package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.Ports;
import io.belfry.bench.harness.SqsSystem;
import io.belfry.bench.sqs.Clients;
import io.belfry.bench.sqs.Serving;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Clients in one JVM, and a server in another. An event counts once it is deleted. */
public record SqsLoad(List<Entrant<SqsSystem>> entrants) implements Scenario<SqsSystem> {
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
        Jvm server = launcher.launch("server", Serving.class);
        Jvm clients = launcher.launch("clients", Clients.class);
        int port = Ports.freeBases(1).get(0);
        UUID secret = UUID.randomUUID();
        int hasTopics = server.ask("serve", system, port, folder, secret).get(0).intValue();
        clients.ask("create", port, secret, hasTopics);
        clients.work(warmUp, "drive", warmUp);
        return length -> {
            long start = System.nanoTime();
            double events = clients.work(length, "drive", length).get(0);
            return List.of(new Figure(name(), Flood.UNIT, events * 1e9 / (System.nanoTime() - start)));
        };
    }
}
