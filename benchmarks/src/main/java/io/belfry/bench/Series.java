package io.belfry.bench;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.report.FigureRow;
import io.belfry.bench.scenarios.Figure;
import io.belfry.bench.scenarios.NamedSystem;
import io.belfry.bench.scenarios.Run;
import io.belfry.bench.scenarios.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The runs of one system in one scenario, whose figures are added as they come. */
record Series<S>(Scenario<S> scenario, NamedSystem<S> namedSystem, List<Figure> figures) {

    /** Throws an {@link IllegalArgumentException} if a chosen name is not on offer. */
    static List<Series<?>> chosen(List<Scenario<?>> scenarios, BenchOptions options) {
        List<Series<?>> all = new ArrayList<>();
        scenarios.stream().filter(options::offers).forEach(scenario -> addEntrants(scenario, all));
        List<Series<?>> inScenarios = only(all, "scenario", series -> series.scenario.names(), options.scenarios);
        List<Series<?>> chosen = only(inScenarios, "system", series -> List.of(series.system()), options.systems);
        only(
                chosen,
                "system",
                series -> List.of(series.system()),
                List.copyOf(options.systemJvmOptions().keySet()));
        return chosen;
    }

    String system() {
        return namedSystem.name();
    }

    Run start(Launcher launcher, Duration warmUp) {
        return scenario.start(namedSystem.type(), launcher, warmUp);
    }

    Stream<FigureRow> rows() {
        record Measure(String scenario, String unit) {}
        Map<Measure, List<Double>> samples = new LinkedHashMap<>();
        for (Figure figure : figures) {
            samples.computeIfAbsent(new Measure(figure.scenario(), figure.unit()), unused -> new ArrayList<>())
                    .add(figure.value());
        }
        return samples.entrySet().stream()
                .map(each -> new FigureRow(
                        scenario,
                        namedSystem,
                        each.getKey().scenario(),
                        each.getKey().unit(),
                        each.getValue()));
    }

    private static <S> void addEntrants(Scenario<S> scenario, List<Series<?>> to) {
        scenario.namedSystems().forEach(namedSystem -> to.add(new Series<>(scenario, namedSystem, new ArrayList<>())));
    }

    private static List<Series<?>> only(
            List<Series<?>> from, String kind, Function<Series<?>, List<String>> names, List<String> wanted) {
        List<String> offered =
                from.stream().map(names).flatMap(List::stream).distinct().toList();
        for (String one : wanted) {
            if (!offered.contains(one)) {
                throw new IllegalArgumentException("There is no " + kind + " \"" + one + "\" to run. Choose from "
                        + String.join(", ", offered) + ".");
            }
        }
        return from.stream()
                .filter(series -> wanted.isEmpty() || !Collections.disjoint(wanted, names.apply(series)))
                .toList();
    }
}
