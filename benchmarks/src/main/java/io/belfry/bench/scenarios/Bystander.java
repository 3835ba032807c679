package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.harness.SharedSystem;
import io.belfry.bench.roles.BystanderRole;
import java.time.Duration;
import java.util.List;

/** The longest that a commit waits while another user's burst fills many topics, and while a large bucket is deleted. */
public record Bystander(List<NamedSystem<SharedSystem>> namedSystems) implements Scenario<SharedSystem> {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public String name() {
        return "bystander";
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends SharedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm member = launcher.launch("node-1", BystanderRole.class);
        member.ask("start", system, launcher.folder());
        member.work(PATIENCE, "burst", 200, 200);
        member.work(PATIENCE, "deletion", 20_000);
        return length -> List.of(
                new Figure(
                        name(),
                        "ms beside a burst into 200 topics",
                        member.work(PATIENCE, "burst", 200, 2000).get(0)),
                new Figure(
                        name(),
                        "ms beside deleting 20,000 objects",
                        member.work(PATIENCE, "deletion", 20_000).get(0)),
                new Figure(
                        name(),
                        "ms beside deleting 490,000 objects",
                        member.work(PATIENCE, "deletion", 490_000).get(0)));
    }
}
