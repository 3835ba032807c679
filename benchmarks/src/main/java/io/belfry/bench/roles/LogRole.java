package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.LogSystem;
import io.belfry.bench.harness.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drives a {@link LogSystem}. */
public final class LogRole implements Role {
    private @Nullable LogSystem system;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "start" -> {
                system = command.system(LogSystem.class);
                system.start(command.path(1));
            }
            case "fill" -> requireNonNull(system).fill(command.number(0));
            case "append" -> {
                return List.of(requireNonNull(system).append(command.number(0), command.time(1)));
            }
            case "seek" -> {
                return List.of(requireNonNull(system).seek(command.number(0), command.time(1)));
            }
            case "grow" -> {
                return List.of(requireNonNull(system).grow(command.number(0) == 1, command.number(1)));
            }
            default -> throw command.unknown();
        }
        return List.of();
    }
}
