package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.SharedSystem;
import io.belfry.bench.roles.BystanderRole;
import java.time.Duration;
import java.util.List;

/** What registering 10,000 instances in one group costs, against 1,000. */
public record LargeGroup(List<NamedSystem<SharedSystem>> namedSystems) implements Scenario<SharedSystem> {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Override
    public String name() {
        return "many-instances";
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends SharedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm member = launcher.launch("node-1", BystanderRole.class);
        member.ask("start", system, launcher.folder());
        Run run = length -> List.of(
                new Figure(name(), "10,000 / 1,000 under round-robin", growth(member, false)),
                new Figure(name(), "10,000 / 1,000 under by-key", growth(member, true)));
        run.sample(warmUp);
        return run;
    }

    private static double growth(MeasuredJvm member, boolean byKey) {
        return member.work(PATIENCE, "join", 10_000, byKey).get(0)
                / member.work(PATIENCE, "join", 1000, byKey).get(0);
    }
}
