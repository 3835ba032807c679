package io.belfry.bench.harness;

import java.io.IOException;

/** Starts programs that end with this JVM. */
public final class Servers {
    private Servers() {}

    public static void start(String... command) {
        try {
            Process server = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> server.destroyForcibly().onExit().join()));
        } catch (IOException e) {
            throw new RunFailure(command[0] + " did not start: " + e.getMessage(), e);
        }
    }
}
