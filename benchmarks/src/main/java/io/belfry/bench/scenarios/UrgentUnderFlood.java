package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.PrioritySystem;
import io.belfry.bench.roles.LatencyRole;
import java.time.Duration;
import java.util.List;

/** The round trip of 1,000 HIGH events a second, alone and while another thread floods their listener with NORMAL ones. */
public record UrgentUnderFlood(List<NamedSystem<PrioritySystem>> namedSystems) implements Scenario<PrioritySystem> {
    private static final Duration INTERVAL = Duration.ofMillis(1);

    @Override
    public String name() {
        return "priority";
    }

    @Override
    public Effort effort() {
        return Effort.ENGINE;
    }

    @Override
    public boolean isQuick() {
        return false;
    }

    @Override
    public Run start(Class<? extends PrioritySystem> system, Launcher launcher, Duration warmUp) {
        JvmPair pair = JvmPair.start(launcher, LatencyRole.class, system, "lanes", "urgent-echo");
        Duration third = warmUp.dividedBy(3);
        pair.near().work(third, "rehearse", third);
        floodedP99(pair, warmUp.minus(third));
        return length -> {
            double idle = pair.near().work(length, "time", length, INTERVAL).get(1);
            double flooded = floodedP99(pair, length);
            return List.of(
                    new Figure(name(), "p99 flooded / idle", flooded / idle),
                    new Figure(name(), "us p99 idle", idle),
                    new Figure(name(), "us p99 flooded", flooded));
        };
    }

    private static double floodedP99(JvmPair pair, Duration length) {
        List<Double> answer = pair.near().work(length, "time-flooded", length, INTERVAL);
        pair.far().ask("await", answer.get(3).longValue());
        return answer.get(1);
    }
}
