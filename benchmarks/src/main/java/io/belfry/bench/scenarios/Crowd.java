package io.belfry.bench.scenarios;

import io.belfry.bench.harness.CrowdedSystem;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.CrowdRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a call costs among ten subscriptions, and in another JVM among many. */
public record Crowd(Kind kind, int many, List<NamedSystem<CrowdedSystem>> namedSystems)
        implements Scenario<CrowdedSystem> {
    private static final int FEW = 10;

    /** What is not made by then is done without, and the report says how many there are. */
    private static final Duration FILLING = Duration.ofSeconds(20);

    /** What the subscriptions are to. */
    public enum Kind {
        /** Each to a type of its own that nobody publishes. */
        TYPES,
        /** All to the published type, each with a filter for one switch. */
        FILTERS
    }

    @Override
    public String name() {
        return "many-" + word();
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends CrowdedSystem> system, Launcher launcher, Duration warmUp) {
        MeasuredJvm sparse = launcher.launch("few", CrowdRole.class);
        sparse.ask(word(), system, FEW, FILLING);
        MeasuredJvm dense = launcher.launch("many", CrowdRole.class);
        double made = dense.work(FILLING, word(), system, many, FILLING).get(0);
        Run run = length -> {
            List<Figure> figures = new ArrayList<>();
            for (String call : kind == Kind.TYPES ? List.of("publish", "register") : List.of("publish")) {
                double amongFew = sparse.work(length, call, length).get(0);
                double amongMany = dense.work(length, call, length).get(0);
                figures.add(new Figure(name(), call + " among many / " + FEW, amongMany / amongFew));
                figures.add(new Figure(name(), "ns/" + call + " among " + FEW, amongFew));
                figures.add(new Figure(name(), "ns/" + call + " among many", amongMany));
            }
            figures.add(new Figure(name(), String.format(Locale.ROOT, "subscriptions of %,d", many), made));
            return figures;
        };
        run.sample(warmUp.dividedBy(2));
        run.sample(warmUp.dividedBy(2));
        return run;
    }

    private String word() {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
