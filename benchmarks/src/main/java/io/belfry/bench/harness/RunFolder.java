package io.belfry.bench.harness;

import io.belfry.log.disk.ReplicaFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder for one run. */
public record RunFolder(Path folder) implements AutoCloseable {
    public static RunFolder make() {
        try {
            return new RunFolder(Files.createTempDirectory("belfry-bench"));
        } catch (IOException e) {
            throw new RunFailure("No temporary folder can be made: " + e, e);
        }
    }

    @Override
    public void close() {
        try {
            ReplicaFolder.delete(folder);
        } catch (IOException e) {
            throw new RunFailure(folder + " cannot be removed: " + e, e);
        }
    }
}
