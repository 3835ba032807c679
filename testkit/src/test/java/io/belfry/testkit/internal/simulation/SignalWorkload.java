package io.belfry.testkit.internal.simulation;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Overflow;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.workload.Application;
import io.belfry.testkit.internal.workload.SignalClient;
import io.belfry.testkit.internal.world.TestHost;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletionStage;

/** The publishers and listeners of a simulation. */
final class SignalWorkload {
    private record Open(SignalClient client, Application application) {}

    private final HistoryRecorder recorder;
    private final Random random;

    private final Map<String, SignalClient> clients = new HashMap<>();
    private final Map<Long, Open> open = new LinkedHashMap<>();

    SignalWorkload(HistoryRecorder recorder, Random random) {
        this.recorder = recorder;
        this.random = random;
    }

    void started(TestHost host) {
        Journal journal = recorder.journalOn(host);
        clients.put(
                host.name(), new SignalClient(host.client(), host.broker().view(), journal, random, recorder.now()));
    }

    void ending(TestHost host) {
        recorder.noteEnding(host);
        open.values().removeIf(each -> each.client().equals(clientOn(host)));
    }

    void subscribe(TestHost host, Overflow overflow) {
        subscribe(host, Application.ALL.get(random.nextInt(Application.ALL.size())), overflow);
    }

    void subscribe(TestHost host, Application application, Overflow overflow) {
        open.put(clientOn(host).subscribe(application, overflow), new Open(clientOn(host), application));
    }

    /** Returns the application of each instance that it closed. */
    List<Application> closeAll(TestHost host) {
        List<Application> closed = new ArrayList<>();
        new LinkedHashMap<>(open).forEach((instance, each) -> {
            if (each.client().equals(clientOn(host))) {
                close(instance);
                closed.add(each.application());
            }
        });
        return closed;
    }

    void closeOne() {
        if (!open.isEmpty()) {
            close(List.copyOf(open.keySet()).get(random.nextInt(open.size())));
        }
    }

    void publish(TestHost host, int count) {
        for (int i = 0; i < count; i++) {
            var unused = clientOn(host).publish();
        }
    }

    CompletionStage<Void> survey(TestHost host) {
        return clientOn(host).survey();
    }

    private void close(long instance) {
        requireNonNull(open.remove(instance)).client().close(instance);
    }

    private SignalClient clientOn(TestHost host) {
        return requireNonNull(clients.get(host.name()));
    }
}
