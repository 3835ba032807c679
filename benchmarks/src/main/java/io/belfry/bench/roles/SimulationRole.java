package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.RunFailure;
import io.belfry.testkit.TestCluster;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole cluster of real brokers on one thread and a virtual clock. */
public final class SimulationRole implements Role {
    /** For each member, so that they share a frame. */
    private static final int SUBSCRIPTIONS_PER_STEP = 25;

    private static final Duration CLOCK_STEP = Duration.ofNanos(20_000);
    private static final Duration SPREAD_DEADLINE = Duration.ofSeconds(90);
    private static final Duration IDLE = Duration.ofSeconds(5);

    /** Fixed, so that the virtual times repeat. */
    private static final long SEED = 1;

    private @Nullable TestCluster cluster;
    private int members;
    private int made;

    @Override
    public List<Number> obey(Command command) {
        return switch (command.verb()) {
            case "fill" -> fill(command.number(0), command.number(1), command.time(2));
            case "spread" -> spread(requireNonNull(cluster), command.time(0));
            case "idle" -> idle(requireNonNull(cluster));
            default -> throw command.unknown();
        };
    }

    /** Answers with the subscriptions that fitted the time and the heap, and the bytes of each on each member. */
    private List<Number> fill(int size, int wanted, Duration limit) {
        members = size;
        TestCluster simulated = TestCluster.simulated(size, SEED, Map.of());
        cluster = simulated;
        long before = liveBytes();
        long end = System.nanoTime() + limit.toNanos();
        do {
            Stream.generate(() -> subscribe(simulated))
                    .limit(Math.min(SUBSCRIPTIONS_PER_STEP * members, wanted - made))
                    .toList()
                    .forEach(registration -> simulated.await(registration.spread()));
        } while (made < wanted && System.nanoTime() - end < 0 && hasRoom());
        for (int number = 1; number <= members; number++) {
            int known = simulated.node(number).view().members().stream()
                    .mapToInt(MemberView::subscriptions)
                    .sum();
            if (known != made) {
                throw new RunFailure("node-" + number + " knows " + known + " subscriptions of " + made + ".");
            }
        }
        return List.of(made, (double) (liveBytes() - before) / made / members);
    }

    /** Answers with the virtual microseconds until all know a registration, and the real ones for each member. */
    private List<Number> spread(TestCluster simulated, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        long steps = 0;
        long spent = 0;
        int rounds = 0;
        do {
            long start = System.nanoTime();
            ListenerRegistration registration = subscribe(simulated);
            steps += stepsUntilDone(simulated, registration.spread().toCompletableFuture());
            spent += System.nanoTime() - start;
            rounds++;
            registration.close();
            simulated.pass(Duration.ofMillis(5));
        } while (System.nanoTime() - end < 0);
        return List.of(steps * CLOCK_STEP.toNanos() / 1e3 / rounds, spent / 1e3 / rounds / members);
    }

    /** Answers with the bytes that each member sends in a second. */
    private List<Number> idle(TestCluster simulated) {
        long before = sentBytes(simulated);
        simulated.pass(IDLE);
        return List.of((double) (sentBytes(simulated) - before) / members / IDLE.toSeconds());
    }

    private ListenerRegistration subscribe(TestCluster simulated) {
        int number = made++;
        return simulated
                .node(number % members + 1)
                .broker()
                .subscribe("bench.Type" + number)
                .selector(Selectors.all())
                .to(event -> {});
    }

    private long sentBytes(TestCluster simulated) {
        return IntStream.rangeClosed(1, members)
                .mapToLong(number ->
                        requireNonNull(simulated.node(number).view().counters().get(Counter.FRAME_BYTES)))
                .sum();
    }

    private static long stepsUntilDone(TestCluster simulated, CompletableFuture<Void> spread) {
        long steps = 0;
        for (long most = SPREAD_DEADLINE.dividedBy(CLOCK_STEP); !spread.isDone(); steps++) {
            if (steps == most) {
                throw new RunFailure("A registration did not spread in " + SPREAD_DEADLINE.toSeconds() + " seconds.");
            }
            simulated.pass(CLOCK_STEP);
        }
        spread.join();
        return steps;
    }

    /** What is used counts garbage too, so only a nearly full heap is worth a collection. */
    private static boolean hasRoom() {
        Runtime heap = Runtime.getRuntime();
        return heap.totalMemory() - heap.freeMemory() < 0.9 * heap.maxMemory() || liveBytes() < 0.7 * heap.maxMemory();
    }

    private static long liveBytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
