package io.belfry.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Runs the system's own programs. */
public final class SystemPrograms {
    private SystemPrograms() {}

    /**
     * Returns all that it printed.
     *
     * @throws ClusterException if it is missing or fails
     */
    public static String run(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new ClusterException(String.join(" ", command) + " failed: " + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new ClusterException(command.get(0) + " cannot be run: " + e.getMessage(), e);
        }
    }

    /** The same, for words and paths. */
    public static String run(Object... command) {
        return run(Stream.of(command).map(Object::toString).toList());
    }
}
