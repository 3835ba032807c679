package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A server that is no JVM, and runs beside one.
 *
 * @param wrapper the command that starts it, runs its further arguments, and stops it
 * @param obstacle why it cannot run on this machine, if it cannot
 */
public record Sidecar(List<String> wrapper, Optional<String> obstacle) {
    public static final Sidecar NONE = new Sidecar(List.of(), Optional.empty());

    public static Sidecar rabbitMq() {
        Path server = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");
        return new Sidecar(
                List.of(Checkout.file(".ci/rabbitmq").toString(), "run"),
                Files.isExecutable(server)
                        ? Optional.empty()
                        : Optional.of(server + " is missing. On Debian, .ci/rabbitmq install puts it there, as root."));
    }
}
