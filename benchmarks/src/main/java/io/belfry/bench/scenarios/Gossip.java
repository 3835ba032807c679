package io.belfry.bench.scenarios;

import io.belfry.bench.harness.BenchMachine;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.SimulationRole;
import java.time.Duration;
import java.util.List;

/** The registry of a simulated cluster. The warm-up is the time in which it may fill. */
public record Gossip(int members, int subscriptions) implements Scenario<SimulationRole> {
    private static final long MIN_HEAP_BYTES = 4L << 30;

    /** With room for the collector. */
    private static final long BYTES_PER_COPY = 1_600;

    @Override
    public String name() {
        return "gossip-" + members + "x" + subscriptions;
    }

    @Override
    public Effort effort() {
        return Effort.SIMULATION;
    }

    @Override
    public List<NamedSystem<SimulationRole>> namedSystems() {
        return List.of(new NamedSystem<>("belfry", SimulationRole.class));
    }

    @Override
    public Run start(Class<? extends SimulationRole> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm jvm = launcher.launch(
                "cluster", system, "-Xmx" + (heapBytes() >> 20) + "m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        List<Double> filled = jvm.work(warmUp, "fill", members, subscriptions, warmUp);
        return length -> {
            List<Double> spread = jvm.work(length, "spread", length);
            return List.of(
                    new Figure(name(), "subscriptions made", filled.get(0)),
                    new Figure(name(), "virtual us to spread", spread.get(0)),
                    new Figure(name(), "us/member to spread", spread.get(1)),
                    new Figure(name(), "idle bytes/s/member", jvm.ask("idle").get(0)),
                    new Figure(name(), "bytes/subscription/member", filled.get(1)));
        };
    }

    /** It holds every member's copy of every subscription, as far as two thirds of the machine's memory go. */
    private long heapBytes() {
        return Math.max(
                MIN_HEAP_BYTES, Math.min(BYTES_PER_COPY * members * subscriptions, BenchMachine.memoryBytes() / 3 * 2));
    }
}
