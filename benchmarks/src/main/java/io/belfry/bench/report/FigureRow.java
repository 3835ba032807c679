package io.belfry.bench.report;

import io.belfry.bench.scenarios.NamedSystem;
import io.belfry.bench.scenarios.Scenario;
import java.util.List;
import java.util.Locale;

/**
 * The samples of one figure of one system.
 *
 * @param heat the scenario that it ran in, beside those that it is compared with
 */
public record FigureRow(
        Scenario<?> heat, NamedSystem<?> namedSystem, String scenario, String unit, List<Double> samples) {
    public FigureRow {
        samples = samples.stream().sorted().toList();
    }

    /** Three digits, or all that stand before the point. */
    public static String figure(double value) {
        return String.format(Locale.ROOT, "%,." + (value >= 100 ? 0 : value >= 10 ? 1 : 2) + "f", value);
    }

    public double median() {
        return (samples.get((samples.size() - 1) / 2) + samples.get(samples.size() / 2)) / 2;
    }

    String system() {
        return namedSystem.name();
    }

    boolean isBelfry() {
        return namedSystem.kind() == NamedSystem.Kind.BELFRY;
    }

    /** Whether it is what its scenario is named for, and not a figure on the side. */
    boolean isMain() {
        return heat.names().contains(scenario);
    }

    double min() {
        return samples.get(0);
    }

    double max() {
        return samples.get(samples.size() - 1);
    }
}
