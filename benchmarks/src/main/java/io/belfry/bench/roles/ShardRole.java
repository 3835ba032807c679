package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.BenchMachine;
import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.ShardedSystem;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A member with many shards or topics. The topic {@code tN} is known by its number. */
public final class ShardRole implements Role {
    private static final String BODY = "x".repeat(1024);

    private @Nullable ShardedSystem system;
    private long pushed;
    private long taken;

    @Override
    public List<Number> obey(Command command) throws Exception {
        switch (command.verb()) {
            case "start" -> {
                system = command.system(ShardedSystem.class);
                system.start(command.number(1), command.numbers(2), command.path(3));
            }
            case "shard" -> system().createShard(command.text(0));
            case "topic" -> system().createTopic("t" + command.number(0), command.text(1));
            case "topics" -> {
                return List.of(createTopics(command.number(0), command.number(1)));
            }
            case "use" -> useEach(command.number(0), command.number(1));
            case "push" -> push(command.numbers(0), command.number(1), command.time(2));
            case "drain" -> command.numbers(0).forEach(topic -> taken += system().drain("t" + topic));
            case "share" -> {
                return List.of((double) system().bytesOnDisk() / system().storedBytes());
            }
            case "memory" -> {
                System.gc();
                return List.of(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                        1024 * ofProcess("VmRSS"),
                        ofProcess("Threads"),
                        ManagementFactory.getMemoryMXBean()
                                .getNonHeapMemoryUsage()
                                .getCommitted());
            }
            case "totals" -> {
                return List.of(
                        pushed,
                        taken,
                        ProcessHandle.current()
                                .info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .toNanos());
            }
            default -> throw command.unknown();
        }
        return List.of();
    }

    /** One after the other. Returns the median nanoseconds. */
    private long createTopics(int from, int to) {
        long[] nanos = IntStream.range(from, to)
                .mapToLong(topic -> {
                    long start = System.nanoTime();
                    system().createTopic("t" + topic, "");
                    return System.nanoTime() - start;
                })
                .sorted()
                .toArray();
        return nanos[nanos.length / 2];
    }

    private void useEach(int from, int to) {
        IntStream.range(from, to)
                .mapToObj(topic -> system().push("t" + topic, BODY))
                .toList()
                .forEach(stage -> stage.toCompletableFuture().join());
        for (int topic = from; topic < to; topic++) {
            if (system().drain("t" + topic) != 1) {
                throw new RunFailure("The topic t" + topic + " did not give its one entry.");
            }
        }
    }

    /** To the topics in turn. */
    private void push(List<Integer> topics, int inFlight, Duration length) {
        Deque<CompletionStage<?>> open = new ArrayDeque<>();
        for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() - end < 0; pushed++) {
            if (open.size() == inFlight) {
                open.remove().toCompletableFuture().join();
            }
            open.add(system().push("t" + topics.get((int) (pushed % topics.size())), BODY));
        }
        open.forEach(stage -> stage.toCompletableFuture().join());
    }

    private static long ofProcess(String field) {
        Path path = Path.of("/proc/self/status");
        return BenchMachine.field(path, field)
                .map(text -> Long.parseLong(text.replaceAll("[^0-9]", "")))
                .orElseThrow(() -> new RunFailure("This scenario needs Linux's " + path + "."));
    }

    private ShardedSystem system() {
        return requireNonNull(system);
    }
}
