package io.belfry.testkit.internal.simulation;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Overflow;
import io.belfry.testkit.internal.history.Fact;
import io.belfry.testkit.internal.history.History;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.Line;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.workload.Application;
import io.belfry.testkit.internal.workload.Signaller;
import io.belfry.testkit.internal.world.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** The clients of a simulation. Moments are places in one sequence of all that they noted. */
final class Workload {
    private final Random random;
    private final List<Line<?>> lines = new ArrayList<>();
    private final Map<String, Signaller> clients = new HashMap<>();
    private final Map<Long, Signaller> open = new LinkedHashMap<>();
    private long lastId;

    Workload(Random random) {
        this.random = random;
    }

    History history() {
        return new History(lines);
    }

    long now() {
        return lines.size();
    }

    void started(Host host) {
        String client = host.name() + "." + now();
        Journal journal = new Journal() {
            @Override
            public long nextId() {
                return ++lastId;
            }

            @Override
            public void note(Fact fact) {
                add(client, fact);
            }
        };
        clients.put(host.name(), new Signaller(host.client(), host.broker().view(), journal, random, now()));
    }

    void ending(Host host) {
        add(Line.CONDUCTOR, new RunFact.Ending(host.name()));
        open.values().removeIf(clientOn(host)::equals);
    }

    void subscribe(Host host, Overflow overflow) {
        Application application = Application.ALL.get(random.nextInt(Application.ALL.size()));
        open.put(clientOn(host).subscribe(application, overflow), clientOn(host));
    }

    void closeOne() {
        if (!open.isEmpty()) {
            long instance = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
            requireNonNull(open.remove(instance)).close(instance);
        }
    }

    void publish(Host host, int count) {
        for (int i = 0; i < count; i++) {
            var unused = clientOn(host).publish();
        }
    }

    CompletableFuture<Void> survey(Host host) {
        return clientOn(host).survey().toCompletableFuture();
    }

    private void add(String client, Fact fact) {
        lines.add(new Line<>(now(), client, fact));
    }

    private Signaller clientOn(Host host) {
        return requireNonNull(clients.get(host.name()));
    }
}
