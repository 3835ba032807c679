package io.belfry.bench;

import io.belfry.bench.harness.BenchMachine;
import io.belfry.bench.harness.Launcher;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.report.FigureRow;
import io.belfry.bench.scenarios.Figure;
import io.belfry.bench.scenarios.Run;
import io.belfry.bench.scenarios.RunLength;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One launch of a scenario's systems. They are warmed up one after the other, and then take turns, forwards and
 * backwards, so that a machine that speeds up or slows down favours none.
 */
final class ScenarioLaunch implements AutoCloseable {
    private final BenchOptions options;
    private final PrintStream progress;
    private final int round;
    private final Deque<Launcher> launchers = new ArrayDeque<>();
    private boolean closed;

    private ScenarioLaunch(BenchOptions options, PrintStream progress, int round) {
        this.options = options;
        this.progress = progress;
        this.round = round;
    }

    /** Nothing of it is left when this returns or throws, or when the command is interrupted. */
    static void run(List<Series<?>> order, int round, BenchOptions options, PrintStream progress) {
        ScenarioLaunch heat = new ScenarioLaunch(options, progress, round);
        Thread hook = new Thread(heat::close);
        Runtime.getRuntime().addShutdownHook(hook);
        try (heat) {
            heat.measure(order);
        }
        Runtime.getRuntime().removeShutdownHook(hook);
    }

    private void measure(List<Series<?>> order) {
        RunLength pace = options.pace(order.get(0).scenario().effort());
        List<Run> runs = order.stream()
                .map(series -> series.start(launcher(series), pace.warmUp()))
                .toList();
        List<List<Figure>> main =
                Stream.<List<Figure>>generate(ArrayList::new).limit(runs.size()).toList();
        for (int sample = 0; sample < options.samples(); sample++) {
            for (int turn = 0; turn < runs.size(); turn++) {
                int next = sample % 2 == 0 ? turn : runs.size() - 1 - turn;
                BenchMachine.awaitQuiet();
                List<Figure> figures = runs.get(next).sample(pace.measure().dividedBy(options.samples()));
                order.get(next).figures().addAll(figures);
                main.get(next).add(figures.get(0));
            }
        }
        for (int i = 0; i < order.size(); i++) {
            Figure first = main.get(i).get(0);
            progress.printf(
                    Locale.ROOT,
                    "Round %d of %d  %-17s  %-18s  %s %s%n",
                    round,
                    pace.rounds(),
                    first.scenario(),
                    order.get(i).system(),
                    main.get(i).stream()
                            .map(figure -> FigureRow.figure(figure.value()))
                            .collect(Collectors.joining("  ")),
                    first.unit());
        }
    }

    private synchronized Launcher launcher(Series<?> series) {
        if (closed) {
            throw new RunFailure("The benchmark was stopped.");
        }
        Launcher launcher = new Launcher(
                series.scenario().name() + "." + series.system() + "." + round,
                series.namedSystem().sidecar().wrapper(),
                options.jvmOptions(series.system()),
                options.verbose ? progress::println : line -> {});
        launchers.push(launcher);
        return launcher;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (!launchers.isEmpty()) {
            try (Launcher last = launchers.pop()) {
                close();
            }
        }
    }
}
