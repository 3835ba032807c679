package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.MemberSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.Waiting;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A member that says what it takes of the machine. */
public final class CostRole implements Role {
    private static final Duration BURST = Duration.ofMillis(1);

    private final CountingListener listener = new CountingListener();
    private @Nullable BenchPublisher publisher;
    private long published;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "member" ->
                publisher = command.system(MemberSystem.class)
                        .start(command.number(1), command.numbers(2), command.path(3), listener);
            case "publish" -> {
                publish(command.time(0), command.number(1));
                return List.of(published);
            }
            case "await" -> listener.await(command.count(0));
            case "nanos" -> {
                return List.of(ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos());
            }
            case "size" -> {
                ManagementFactory.getMemoryMXBean().gc();
                return List.of(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                        ManagementFactory.getThreadMXBean().getThreadCount());
            }
            default -> throw command.unknown();
        }
        return List.of();
    }

    /** In a burst each millisecond, and asleep between, so that the waiting costs next to nothing. */
    private void publish(Duration length, int perSecond) throws Exception {
        long start = System.nanoTime();
        for (long burst = 1; burst <= length.dividedBy(BURST); burst++) {
            for (long left = perSecond / Duration.ofSeconds(1).dividedBy(BURST); left > 0; left--) {
                requireNonNull(publisher).publish(NetworkEvent.numbered(published++));
            }
            Waiting.pass(BURST.multipliedBy(burst).minusNanos(System.nanoTime() - start));
        }
    }
}
