package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.LogSystem;
import io.belfry.bench.harness.MeasuredJvm;
import io.belfry.bench.roles.LogRole;
import io.belfry.model.internal.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** How a topic's costs grow with its consumers and its entries. */
public record LogGrowth(Kind kind, List<NamedSystem<LogSystem>> namedSystems) implements Scenario<LogSystem> {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final int MILLION = 1_000_000;

    /** What grows. */
    public enum Kind {
        MANY_CONSUMERS,
        SEEK,
        BACKLOG_HEAP
    }

    @Override
    public String name() {
        return Words.of(kind);
    }

    @Override
    public Effort effort() {
        return Effort.CROWD;
    }

    @Override
    public Run start(Class<? extends LogSystem> system, Launcher launcher, Duration warmUp) {
        Path folder = launcher.folder();
        MeasuredJvm jvm = launcher.launch("node", LogRole.class);
        jvm.ask("start", system, folder);
        Run run = switch (kind) {
            case MANY_CONSUMERS -> length -> compare(jvm, "append", 1, 10, length, "10 / 1", "appends/s with 10");
            case SEEK -> {
                jvm.work(PATIENCE, "fill", MILLION);
                jvm.work(PATIENCE, "fill", 10 * MILLION);
                yield length -> compare(
                        jvm, "seek", MILLION, 10 * MILLION, length, "10,000,000 / 1,000,000", "ms among 10,000,000");
            }
            case BACKLOG_HEAP -> {
                // The first two million fill the caches, which are bounded.
                List<Figure> figures = List.of(
                        heapGrowth(jvm, 0, "KiB from 2 to 10 million"),
                        heapGrowth(jvm, 1, "the same with a stuck key"));
                yield length -> figures;
            }
        };
        run.sample(warmUp);
        return run;
    }

    private List<Figure> compare(
            MeasuredJvm jvm, String verb, int few, int many, Duration length, String ratioUnit, String unit) {
        double withFew = jvm.work(length, verb, few, length).get(0);
        double withMany = jvm.work(length, verb, many, length).get(0);
        return List.of(new Figure(name(), ratioUnit, withMany / withFew), new Figure(name(), unit, withMany));
    }

    private Figure heapGrowth(MeasuredJvm jvm, int stuck, String unit) {
        double before = jvm.work(PATIENCE, "grow", stuck, 2 * MILLION).get(0);
        return new Figure(
                name(), unit, (jvm.work(PATIENCE, "grow", stuck, 8 * MILLION).get(0) - before) / 1024);
    }
}
