package io.belfry.bench.scenarios;

import io.belfry.bench.harness.KeyedSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.KeyedRole;
import java.time.Duration;
import java.util.List;

/** What one more claim costs among 100,000, against 1,000. */
public record ManyClaims(List<NamedSystem<KeyedSystem>> namedSystems) implements Scenario<KeyedSystem> {
    @Override
    public String name() {
        return "many-claims";
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends KeyedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm few = launcher.launch("few", KeyedRole.class);
        MeasuredJvm many = launcher.launch("many", KeyedRole.class);
        few.ask("start", system, 1000);
        many.ask("start", system, 100_000);
        Run run = length -> {
            double amongFew = few.work(length, "claim", length).get(0);
            double amongMany = many.work(length, "claim", length).get(0);
            return List.of(
                    new Figure(name(), "100,000 / 1,000", amongMany / amongFew),
                    new Figure(name(), "ns/claim among 100,000", amongMany));
        };
        run.sample(warmUp);
        return run;
    }
}
