package io.belfry.bench.scenarios;

import io.belfry.bench.harness.EchoSystem;
import io.belfry.bench.harness.Jvm;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.roles.Timing;
import java.time.Duration;
import java.util.List;

/** Events at a steady 10,000 a second, each timed from the moment at which it was due. */
public final class Latency {
    public static final String NAME = "latency";

    private static final Duration INTERVAL = Duration.ofSeconds(1).dividedBy(10_000);

    private Latency() {}

    /** Until a listener in the same JVM has it. */
    public record Local(List<Entrant<LocalSystem>> entrants) implements Scenario<LocalSystem> {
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
            Jvm jvm = launcher.launch("node", Timing.class);
            jvm.ask("local", system);
            return warmedUp(jvm, "local", warmUp);
        }
    }

    /** Until it is back from another JVM. */
    public record RoundTrip(List<Entrant<EchoSystem>> entrants) implements Scenario<EchoSystem> {
        @Override
        public String name() {
            return NAME;
        }

        @Override
        public Effort effort() {
            return Effort.ENGINE_LATENCY;
        }

        @Override
        public Run start(Class<? extends EchoSystem> system, Launcher launcher, Duration warmUp) {
            return warmedUp(
                    Pair.start(launcher, Timing.class, system, "caller", "echo").near(), "round trip", warmUp);
        }
    }

    private static Run warmedUp(Jvm jvm, String way, Duration warmUp) {
        Run run = length -> {
            List<Double> micros = jvm.work(length, "time", length, INTERVAL);
            return List.of(
                    new Figure(NAME, "us p50 " + way, micros.get(0)), new Figure(NAME, "us p99 " + way, micros.get(1)));
        };
        Duration half = warmUp.dividedBy(2);
        jvm.work(half, "rehearse", half);
        run.sample(half);
        return run;
    }
}
