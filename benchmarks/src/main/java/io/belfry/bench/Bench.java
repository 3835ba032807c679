package io.belfry.bench;

import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.scenarios.Scenario;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the chosen systems in rounds, and reports. The results go to one stream and the progress to the other. */
public record Bench(List<Scenario<?>> scenarios, PrintStream out, PrintStream err) {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(Bench::endChildren));
        System.exit(new Bench(Catalogue.SCENARIOS, System.out, System.err).run(List.of(args)));
    }

    /** Returns the exit status: 1 if a run failed, 2 for a wrong command line. */
    int run(List<String> arguments) {
        if (arguments.contains("--help")) {
            out.print(Options.USAGE);
            return 0;
        }
        Options options;
        List<Series<?>> chosen;
        try {
            options = Options.parse(arguments);
            chosen = Series.chosen(scenarios, options);
        } catch (IllegalArgumentException e) {
            err.println(e.getMessage() + " See bin/bench --help.");
            return 2;
        }
        try {
            measure(chosen, options);
            report(new Report(chosen), options);
            return 0;
        } catch (RunFailure e) {
            err.println(e.getMessage());
        } catch (IOException e) {
            err.println("The JSON file was not written: " + e);
        }
        return 1;
    }

    /** Every other round goes backwards, so that a machine that speeds up or slows down favours no system. */
    private void measure(List<Series<?>> chosen, Options options) {
        List<Series<?>> order = new ArrayList<>(chosen);
        Consumer<String> echo = options.verbose() ? err::println : line -> {};
        for (int round = 1; round <= options.rounds(); round++) {
            for (Series<?> series : order) {
                if (round > options.longRounds() && series.isLong()) {
                    continue;
                }
                String run = series.scenario() + "." + series.system() + "." + round;
                double value = series.runOnce(new Launcher(run, options.jvmOptions(), echo), options.pace());
                err.printf(
                        Locale.ROOT,
                        "Round %d of %d  %-14s  %-17s  %11s %s%n",
                        round,
                        options.rounds(),
                        series.scenario(),
                        series.system(),
                        Report.figure(value),
                        series.unit());
            }
            Collections.reverse(order);
        }
    }

    private void report(Report report, Options options) throws IOException {
        out.printf(
                Locale.ROOT,
                "%nJava %s on %s %s, %d cores, %s, rounds: %d%n%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                Stream.concat(Launcher.HEAP.stream(), options.jvmOptions().stream())
                        .collect(Collectors.joining(" ")),
                options.rounds());
        out.print(report.table());
        if (options.json().isPresent()) {
            Files.writeString(options.json().get(), report.json());
        }
    }

    private static void endChildren() {
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
    }
}
