package io.belfry.faults.rig;

import io.belfry.cluster.NodeConsole;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each node's own wall clock, by libfaketime. The machine's clock and the monotonic one stay as they are. */
public record Clocks(Path folder) {
    /** A wrapper that preloads libfaketime into the JVM alone, not into the other programs that Karaf's script runs. */
    private static final String JAVA = """
        #!/bin/sh
        export FAKETIME_TIMESTAMP_FILE=%s FAKETIME_CACHE_DURATION=1 NO_FAKE_STAT=1
        export FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0
        LD_PRELOAD=%s exec "$JAVA_HOME/bin/java" "$@"
        """;

    static Optional<Path> library() {
        return Stream.of("lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib", "local/lib")
                .map(lib -> Path.of("/usr", lib, "faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst();
    }

    /** Sets how far the node's clock is off, which it notices within two seconds. */
    public void shift(int node, long hours) throws IOException {
        Path draft = Files.writeString(folder.resolve("draft"), (hours < 0 ? "" : "+") + hours + "h\n");
        Files.move(draft, offset(node), StandardCopyOption.ATOMIC_MOVE);
    }

    void install(int node) throws IOException {
        Files.createDirectories(folder);
        shift(node, 0);
        Files.writeString(
                java(node),
                JAVA.formatted(
                        NodeConsole.quote(offset(node)),
                        NodeConsole.quote(library().orElseThrow())));
        Files.setPosixFilePermissions(java(node), PosixFilePermissions.fromString("rwx------"));
    }

    List<String> launcher(int node) {
        return List.of("env", "JAVA=" + java(node));
    }

    /** The library names its shared memory after the process, and a killed one cannot remove it. */
    static void tidyAfter(long process) {
        try {
            Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + process));
            Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + process));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path offset(int node) {
        return folder.resolve("offset-" + node);
    }

    private Path java(int node) {
        return folder.resolve("java-" + node);
    }
}
