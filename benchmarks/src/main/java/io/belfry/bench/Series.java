package io.belfry.bench;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.scenarios.Entrant;
import io.belfry.bench.scenarios.Pace;
import io.belfry.bench.scenarios.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** The runs of one system in one scenario. */
final class Series<S> {
    private final Scenario<S> scenario;
    private final Entrant<S> entrant;
    private final List<Double> sorted = new ArrayList<>();

    private Series(Scenario<S> scenario, Entrant<S> entrant) {
        this.scenario = scenario;
        this.entrant = entrant;
    }

    /** Throws an {@link IllegalArgumentException} if a chosen name is not on offer. */
    static List<Series<?>> chosen(List<Scenario<?>> scenarios, Options options) {
        List<Series<?>> all = new ArrayList<>();
        scenarios.forEach(scenario -> addEntrants(scenario, all));
        List<Series<?>> inScenarios = only(all, "scenario", Series::scenario, options.scenarios());
        return only(inScenarios, "system", Series::system, options.systems());
    }

    String scenario() {
        return scenario.name();
    }

    String system() {
        return entrant.name();
    }

    String unit() {
        return scenario.unit();
    }

    boolean isLong() {
        return scenario.isLong();
    }

    boolean isPeer() {
        return entrant.isPeer();
    }

    double runOnce(Launcher launcher, Pace pace) {
        double value = scenario.run(entrant.type(), launcher, pace);
        sorted.add(value);
        Collections.sort(sorted);
        return value;
    }

    double median() {
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double min() {
        return sorted.get(0);
    }

    double max() {
        return sorted.get(sorted.size() - 1);
    }

    private static <S> void addEntrants(Scenario<S> scenario, List<Series<?>> to) {
        scenario.entrants().forEach(entrant -> to.add(new Series<>(scenario, entrant)));
    }

    private static List<Series<?>> only(
            List<Series<?>> from, String kind, Function<Series<?>, String> name, List<String> wanted) {
        List<String> offered = from.stream().map(name).distinct().toList();
        for (String one : wanted) {
            if (!offered.contains(one)) {
                throw new IllegalArgumentException("There is no " + kind + " \"" + one + "\" to run. Choose from "
                        + String.join(", ", offered) + ".");
            }
        }
        return from.stream()
                .filter(series -> wanted.isEmpty() || wanted.contains(name.apply(series)))
                .toList();
    }
}
