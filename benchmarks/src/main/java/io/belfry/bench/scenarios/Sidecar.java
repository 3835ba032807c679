package io.belfry.bench.scenarios;

import io.belfry.bench.harness.CheckoutFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A server that is no JVM, and runs beside one.
 *
 * @param wrapper the command that starts it, runs its further arguments, and stops it
 * @param obstacle why it cannot run on this machine, if it cannot
 */
public record Sidecar(List<String> wrapper, Optional<String> obstacle) {
    public static final Sidecar NONE = new Sidecar(List.of(), Optional.empty());

    /** Takes the word of {@code .ci/rabbitmq} for one node or for three. */
    public static Sidecar rabbitMq(String command) {
        Path server = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");
        return new Sidecar(
                List.of(CheckoutFiles.file(".ci/rabbitmq").toString(), command),
                Files.isExecutable(server)
                        ? Optional.empty()
                        : Optional.of(server + " is missing. On Debian, .ci/rabbitmq install puts it there, as root."));
    }

    /** A program on the {@code PATH} that the system starts by itself. */
    public static Sidecar installed(String program, String advice) {
        boolean found = Pattern.compile(File.pathSeparator)
                .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
        return new Sidecar(
                List.of(), found ? Optional.empty() : Optional.of(program + " is not on the PATH. " + advice));
    }
}
