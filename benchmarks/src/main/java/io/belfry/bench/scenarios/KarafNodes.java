package io.belfry.bench.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.CheckoutFiles;
import io.belfry.bench.harness.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Karaf nodes from {@code bin/cluster}, in a folder and on ports of their own. */
final class KarafNodes {
    private static final int PORT_RUNS = 10;

    private final Path folder;
    private final int basePort = BenchPorts.freeBases(PORT_RUNS).get(0);

    KarafNodes(Path folder) {
        this.folder = folder;
    }

    /** Returns what the command printed. It keeps its own deadlines. */
    String run(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(CheckoutFiles.file("bin/cluster").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .put("BELFRY_CLUSTER_DIR", folder.resolve("cluster").toString());
        builder.environment().put("BELFRY_BASE_PORT", Integer.toString(basePort));
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new RunFailure("bin/cluster " + arguments[0] + " failed:\n"
                        + output.indent(2).stripTrailing());
            }
            return output;
        } catch (IOException e) {
            throw new RunFailure("bin/cluster did not run: " + e.getMessage(), e);
        }
    }

    ProcessHandle node(int number) {
        return ProcessHandle.of(Long.parseLong(run("pid", Integer.toString(number))))
                .orElseThrow(() -> new RunFailure("node-" + number + " has ended."));
    }
}
