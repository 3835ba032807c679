package io.belfry.itests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs that a test needs and a machine may lack. That skips it, unless {@code -Dbelfry.clients=required} has it fail. */
final class Installed {
    private Installed() {}

    static void require(boolean present, String reason) {
        if ("required".equals(System.getProperty("belfry.clients"))) {
            assertThat(present).as(reason).isTrue();
        }
        assumeTrue(present, reason);
    }

    static Path onPath(String program) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), "This needs " + program + " on the PATH.");
        return found.orElseThrow();
    }
}
