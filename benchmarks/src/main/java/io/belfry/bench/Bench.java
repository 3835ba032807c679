package io.belfry.bench;

import io.belfry.bench.harness.BenchMachine;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.report.BenchReport;
import io.belfry.bench.report.Chart;
import io.belfry.bench.report.FiguresPage;
import io.belfry.bench.scenarios.Scenario;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the chosen systems in rounds, and reports. The results go to one stream and the progress to the other. */
public record Bench(List<Scenario<?>> scenarios, PrintStream out, PrintStream err) {
    public static void main(String[] args) {
        System.exit(new Bench(Catalogue.SCENARIOS, System.out, System.err).run(List.of(args)));
    }

    /** Returns the exit status: 1 if a run failed, 2 for a wrong command line. */
    int run(List<String> arguments) {
        if (arguments.contains("--help")) {
            CommandLine.usage(new BenchOptions(), out);
            return 0;
        }
        BenchOptions options;
        List<Series<?>> chosen;
        try {
            options = BenchOptions.parse(arguments);
            chosen = Series.chosen(scenarios, options);
        } catch (IllegalArgumentException e) {
            err.println(e.getMessage() + " See bin/bench --help.");
            return 2;
        }
        List<String> skips = chosen.stream().flatMap(Bench::skip).toList();
        skips.forEach(err::println);
        try {
            chosen.stream()
                    .filter(series -> series.namedSystem().sidecar().obstacle().isEmpty())
                    .collect(
                            Collectors.groupingBy(Series::scenario, LinkedHashMap::new, Collectors.<Series<?>>toList()))
                    .forEach((scenario, entered) -> measure(scenario, entered, options));
            report(new BenchReport(chosen.stream().flatMap(Series::rows).toList()), skips, options);
            return 0;
        } catch (RunFailure e) {
            err.println(e.getMessage());
        } catch (IOException e) {
            err.println("A file was not written: " + e);
        }
        return 1;
    }

    /** Every other round goes backwards. */
    private void measure(Scenario<?> scenario, List<Series<?>> entered, BenchOptions options) {
        long start = System.nanoTime();
        List<Series<?>> order = new ArrayList<>(entered);
        for (int round = 1; round <= options.pace(scenario.effort()).rounds(); round++) {
            ScenarioLaunch.run(order, round, options, err);
            Collections.reverse(order);
        }
        err.printf(Locale.ROOT, "That took %.0f s.%n", (System.nanoTime() - start) / 1e9);
    }

    private void report(BenchReport report, List<String> skips, BenchOptions options) throws IOException {
        String conditions = BenchMachine.description() + ", "
                + Stream.concat(Launcher.HEAP.stream(), options.jvmOptions.stream())
                        .collect(Collectors.joining(" "));
        out.printf("%n%s%n%n%s", conditions, report.table());
        skips.forEach(out::println);

        if (options.json.isPresent()) {
            Files.writeString(options.json.get(), report.json());
        }
        if (options.chart.isPresent()) {
            Files.writeString(options.chart.get(), Chart.of(report));
        }
        if (options.page.isPresent()) {
            new FiguresPage(options.page.get())
                    .write(report, "From `" + options.commandLine + "`, with " + conditions + ".");
        }
    }

    private static Stream<String> skip(Series<?> series) {
        return series.namedSystem().sidecar().obstacle().map(why -> "Skipped " + series.system() + ": " + why).stream();
    }
}
