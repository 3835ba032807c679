package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.Role;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server of a cluster, or its client. */
public final class ClusterRole implements Role {
    private record Flow(EventSource source, CountingListener listener) {}

    private final Map<ClusterSystem.Work, Flow> flows = new EnumMap<>(ClusterSystem.Work.class);
    private @Nullable ClusterSystem system;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "serve" ->
                command.system(ClusterSystem.InJvms.class)
                        .serve(command.number(3), command.numbers(1), command.path(2));
            case "connect" -> {
                system = command.system(ClusterSystem.class);
                system.connect(command.numbers(1), command.path(2));
            }
            case "flood" -> {
                return List.of(flood(ClusterSystem.Work.valueOf(command.text(0)), command.time(1)));
            }
            default -> throw command.unknown();
        }
        return List.of();
    }

    /** Returns the rate, by the time until the listener has the last. */
    private double flood(ClusterSystem.Work work, Duration length) throws Exception {
        Flow flow = flows.get(work);
        if (flow == null) {
            CountingListener listener = new CountingListener();
            flow = new Flow(new EventSource(requireNonNull(system).open(work, listener)), listener);
            flows.put(work, flow);
        }
        long before = flow.listener().heard();
        long start = System.nanoTime();
        long published = flow.source().flood(length);
        flow.listener().await(published);
        return (published - before) * 1e9 / (System.nanoTime() - start);
    }
}
