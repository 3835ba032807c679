package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.QueueSystem;
import io.belfry.bench.harness.RemoteSystem;
import io.belfry.bench.harness.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Either end of a flood, or both. */
public final class FloodRole implements Role {
    private final List<CountingListener> listeners = new ArrayList<>();
    private @Nullable EventSource source;
    private BooleanSupplier leading = () -> false;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "local" -> {
                Stream.generate(CountingListener::new).limit(command.number(1)).forEach(listeners::add);
                source = new EventSource(command.system(LocalSystem.class).start(List.copyOf(listeners)));
            }
            case "publisher" ->
                source = new EventSource(command.system(RemoteSystem.class).startPublisher(command.ports(1)));
            case "subscriber" -> command.system(RemoteSystem.class).startSubscriber(command.ports(1), newListener());
            case "queue" ->
                source = new EventSource(command.system(QueueSystem.class).start(command.path(1), newListener()));
            case "member" -> {
                CommitSystem system = command.system(CommitSystem.class);
                var load = new CommitSystem.Load(command.number(4), CommitSystem.Kind.valueOf(command.text(5)));
                source = new EventSource(
                        system.start(command.number(1), command.numbers(2), command.path(3), load, newListener()));
                leading = system::leads;
            }
            case "leads" -> {
                return List.of(leading.getAsBoolean() ? 1 : 0);
            }
            case "flood" -> {
                return List.of(requireNonNull(source).flood(command.time(0)));
            }
            case "await" -> listeners.forEach(listener -> listener.await(command.count(0)));
            default -> throw command.unknown();
        }
        return List.of();
    }

    private CountingListener newListener() {
        CountingListener listener = new CountingListener();
        listeners.add(listener);
        return listener;
    }
}
