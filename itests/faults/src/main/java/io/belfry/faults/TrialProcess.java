package io.belfry.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.belfry.cluster.Folders;
import io.belfry.cluster.LocalCluster;
import io.belfry.faults.report.RunFigures;
import io.belfry.faults.rig.Setup;
import io.belfry.faults.trial.Trial;
import io.belfry.faults.trial.TrialSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs one trial's process, and clears up after it, also when this one is interrupted. */
record TrialProcess(TrialSpec spec, List<String> sandbox) {
    RunFigures run(Consumer<String> progress) throws IOException {
        Path file = spec.setup().folder().resolve("orders.json");
        new ObjectMapper().writeValue(file.toFile(), spec);
        List<String> command = new ArrayList<>(sandbox);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                LocalCluster.SHORT_LIVED,
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xmx2g",
                "-cp",
                System.getProperty("java.class.path"),
                Trial.class.getName(),
                file.toString()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        Thread onInterrupt = new Thread(() -> end(process, true));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            lines.lines().forEach(progress);
        }
        RunFigures figures = Files.exists(spec.figures())
                ? new ObjectMapper().readValue(spec.figures().toFile(), RunFigures.class)
                : new RunFigures(Map.of(), 0, 0, 0, 0, List.of(), List.of("The run ended before its verdict."));
        end(process, !figures.broken().isEmpty());
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } catch (IllegalStateException e) {
            // This process is on its way out. The call never returns, and so no further trial begins.
            Runtime.getRuntime().exit(1);
        }
        return figures;
    }

    /** Cleans up. A failed trial keeps all but the copies of Karaf; one that passed keeps its figures and timeline. */
    private synchronized void end(Process process, boolean failed) {
        Setup setup = spec.setup();
        try {
            process.getOutputStream().close();
            process.onExit().join();
            new LocalCluster(setup.cluster(), List.of()).abandon();
            Folders.delete(setup.cluster().resolve("karaf"));
            for (int node : setup.nodes()) {
                Folders.delete(setup.cluster().resolve("node-" + node + "/data/cache"));
            }
            if (!failed) {
                Folders.delete(setup.cluster());
                Folders.delete(setup.history());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
