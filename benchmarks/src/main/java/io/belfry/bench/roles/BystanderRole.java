package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.SharedSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Commits, one at a time, while another user's work runs, and answers with its waits in milliseconds. */
public final class BystanderRole implements Role {
    private @Nullable SharedSystem system;

    @Override
    public List<Number> obey(Command command) throws Exception {
        if (command.verb().equals("start")) {
            system = command.system(SharedSystem.class);
            system.start(command.path(1));
            return List.of();
        }
        if (command.verb().equals("member")) {
            system = command.system(SharedSystem.class);
            system.start(command.number(1), command.numbers(2), command.path(3));
            return List.of();
        }
        SharedSystem shared = requireNonNull(system);
        if (command.verb().equals("drain")) {
            return aroundDrain(shared, command.number(0), command.time(1), command.path(2));
        }
        return List.of(
                switch (command.verb()) {
                    case "burst" -> waitBeside(shared, shared.prepareBurst(command.number(0), command.number(1)), 1);
                    case "deletion" -> waitBeside(shared, shared.prepareDeletion(command.number(0)), 1);
                    case "join" -> timeToJoin(shared, command.number(0), Boolean.parseBoolean(command.text(1)));
                    default -> throw command.unknown();
                });
    }

    /** The 99th percentile at rest, and then while a topic is drained whose files the system has dropped from its cache. */
    private static List<Number> aroundDrain(SharedSystem shared, int megabytes, Duration rest, Path folder)
            throws IOException, InterruptedException {
        Runnable drain = shared.prepareDrain(megabytes);
        Runnable resting = () -> new CompletableFuture<>()
                .completeOnTimeout(0, rest.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        double atRest = waitBeside(shared, resting, 0.99);
        // Only pages that have been written out can be dropped.
        String evict = "sync && find . -name '*.part' -exec dd if={} iflag=nocache count=0 status=none ';'";
        if (new ProcessBuilder("sh", "-c", evict)
                        .directory(folder.toFile())
                        .start()
                        .waitFor()
                != 0) {
            throw new RunFailure("The topic's files were not dropped from the page cache.");
        }
        return List.of(atRest, waitBeside(shared, drain, 0.99));
    }

    private static double waitBeside(SharedSystem shared, Runnable work, double quantile) {
        CompletableFuture<Void> other = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        LongStream.Builder waits = LongStream.builder();
        do {
            long start = System.nanoTime();
            shared.commit();
            waits.add(System.nanoTime() - start);
        } while (!other.isDone());
        other.join();
        long[] sorted = waits.build().sorted().toArray();
        return sorted[(int) (quantile * (sorted.length - 1))] / 1e6;
    }

    /** The median of a few, since one takes milliseconds. */
    private static double timeToJoin(SharedSystem shared, int instances, boolean byKey) {
        long[] times = new long[5];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            Runnable close = shared.join(instances, byKey);
            times[i] = System.nanoTime() - start;
            close.run();
        }
        Arrays.sort(times);
        return times[times.length / 2] / 1e6;
    }
}
