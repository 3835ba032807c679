package io.belfry.faults.trial;

import static java.util.Objects.requireNonNull;

import io.belfry.faults.report.Gauge;
import io.belfry.faults.rig.TrialCluster;
import io.belfry.testkit.internal.history.RunFact;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;

/** A test for leaks. Two nodes stay up under churn and have their resources sampled, while the third is restarted repeatedly. */
final class Soak {
    private static final List<Integer> WEIGHED = List.of(1, 2);
    private static final int RESTARTED = 3;
    private static final int SAMPLES = 25;
    private static final int REINSTALLS_PER_SAMPLE = 4;

    private final TrialCluster trialCluster;
    private final ClientCoordinator coordinator;
    private final FaultInjector rounds;
    private final PrintStream out;
    private final Map<String, Map<Gauge, List<Long>>> samples = new TreeMap<>();
    private final SoakConnections visitors = new SoakConnections();

    Soak(TrialCluster trialCluster, ClientCoordinator coordinator, FaultInjector rounds, PrintStream out) {
        this.trialCluster = trialCluster;
        this.coordinator = coordinator;
        this.rounds = rounds;
        this.out = out;
    }

    void run(long seconds) throws IOException {
        int steps = SAMPLES * REINSTALLS_PER_SAMPLE;
        // About one restart a minute, which in a whole soak is one for each sample.
        long samplesPerRestart = Math.max(1, 60L * SAMPLES / Math.max(1, seconds));
        for (int step = 1; step <= steps; step++) {
            coordinator.work();
            if (step % (samplesPerRestart * REINSTALLS_PER_SAMPLE) == 1) {
                restart(step / REINSTALLS_PER_SAMPLE % 2 == 0);
            }
            WEIGHED.forEach(this::reinstall);
            Duration due = Duration.ofSeconds(seconds).multipliedBy(step).dividedBy(steps);
            do {
                for (int node : WEIGHED) {
                    visitors.visit(trialCluster.node(node));
                }
                coordinator.pass(Duration.ofMillis(500));
            } while (rounds.elapsed().compareTo(due) < 0);
            if (step % REINSTALLS_PER_SAMPLE == 0) {
                sample();
            }
        }
        out.println(steps + " reinstalls on each of two nodes, and " + visitors.count() + " connections.");
        judge();
    }

    private void restart(boolean kill) throws IOException {
        List<Integer> node = List.of(RESTARTED);
        InjectedFault.Script restart = injected -> {
            injected.strike(node, "");
            if (kill) {
                injected.kill(node);
            } else {
                injected.stop(RESTARTED);
            }
            injected.start(node);
        };
        rounds.survive(new InjectedFault(
                kill ? "kill-one" : "restart", restart, coordinator, new Random(0), null, any -> true));
        coordinator.work();
    }

    private void reinstall(int node) {
        long now = System.nanoTime();
        trialCluster.node(node).exec("bundle:uninstall " + TrialCluster.CLIENT);
        trialCluster.installClient(node);
        coordinator.awaitFact(node, now, "started its client", RunFact.Started.class::isInstance);
    }

    private void sample() throws IOException {
        long now = System.nanoTime();
        coordinator.rest(false);
        Map<String, RunFact.Weighed> weights = coordinator.since(now).lastByHost(RunFact.Weighed.class);
        StringBuilder line = new StringBuilder(rounds.clock());
        for (int node : WEIGHED) {
            String host = ClientCoordinator.host(node);
            RunFact.Weighed weighed = requireNonNull(weights.get(host));
            long disk = bytesIn(trialCluster.node(node).folder());
            line.append("  ").append(host);
            for (Gauge gauge : Gauge.values()) {
                long value = gauge.of(weighed, disk);
                samples.computeIfAbsent(host, unused -> new EnumMap<>(Gauge.class))
                        .computeIfAbsent(gauge, unused -> new ArrayList<>())
                        .add(value);
                line.append(' ').append(gauge.show(value));
            }
        }
        out.println(line);
    }

    private void judge() {
        out.print(Gauge.table(samples));
        List<String> growing = new ArrayList<>();
        samples.forEach((host, gauges) -> gauges.forEach((gauge, values) -> {
            if (!gauge.isFlat(values)) {
                growing.add("Not flat: " + gauge.label() + " on " + host + ": " + values);
            }
        }));
        if (!growing.isEmpty()) {
            throw new BrokenPromise(growing);
        }
    }

    /** Karaf's log is left out, since Karaf rolls it over by itself. */
    private static long bytesIn(Path folder) throws IOException {
        LongAdder bytes = new LongAdder();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes.add(file.startsWith(folder.resolve("data/log")) ? 0 : attributes.size());
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path deleted, IOException cause) {
                return FileVisitResult.CONTINUE;
            }
        });
        return bytes.sum();
    }
}
