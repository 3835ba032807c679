package io.belfry.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder for one run. */
public record RunFolder(Path folder) implements AutoCloseable {
    static RunFolder make() {
        try {
            return new RunFolder(Files.createTempDirectory("belfry-bench"));
        } catch (IOException e) {
            throw new RunFailure("No temporary folder can be made: " + e, e);
        }
    }

    @Override
    public void close() {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new RunFailure(folder + " cannot be removed: " + e, e);
        }
    }
}
