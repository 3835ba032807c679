package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.roles.LatencyRole;
import java.time.Duration;
import java.util.List;

/** Events at a steady 10,000 a second, each timed from the moment at which it was due. */
public final class Latency {
    public static final String NAME = "latency";

    private static final Duration INTERVAL = Duration.ofSeconds(1).dividedBy(10_000);

    private Latency() {}

    /** Until a listener in the same JVM has it. */
    public record Local(List<NamedSystem<LocalSystem>> namedSystems) implements Scenario<LocalSystem> {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public Effort effort() {
            return Effort.LOCAL_LATENCY;
        }

        @Override
        public Run start(Class<? extends LocalSystem> system, Launcher launcher, Duration warmUp) {
            MeasuredJvm jvm = launcher.launch("node", LatencyRole.class);
            jvm.ask("local", system);
            return warmedUp(jvm, "local", warmUp);
        }
    }

    /** Until it is back from another JVM. */
    public record RoundTrip(List<NamedSystem<RemoteSystem>> namedSystems) implements Scenario<RemoteSystem> {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public Effort effort() {
            return Effort.ENGINE_LATENCY;
        }

        @Override
        public Run start(Class<? extends RemoteSystem> system, Launcher launcher, Duration warmUp) {
            return warmedUp(
                    JvmPair.start(launcher, LatencyRole.class, system, "caller", "echo")
                            .near(),
                    "round trip",
                    warmUp);
        }
    }

    private static Run warmedUp(MeasuredJvm jvm, String way, Duration warmUp) {
        Run run = length -> {
            List<Double> micros = jvm.work(length, "time", length, INTERVAL);
            return List.of(
                    new Figure(NAME, "us p50 " + way, micros.get(0)),
                    new Figure(NAME, "us p99 " + way, micros.get(1)),
                    new Figure(NAME, "us p99.9 " + way, micros.get(2)));
        };
        Duration half = warmUp.dividedBy(2);
        jvm.work(half, "rehearse", half);
        run.sample(half);
        return run;
    }
}
