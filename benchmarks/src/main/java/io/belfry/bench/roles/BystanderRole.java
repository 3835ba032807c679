package io.belfry.bench.roles;

import static java.util.Objects.requireNonNull;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.SharedSystem;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Commits, one at a time, while another user's work runs, and answers with the longest wait in milliseconds. */
public final class BystanderRole implements Role {
    private @Nullable SharedSystem system;

    @Override
    public List<Number> obey(Command command) throws Exception {
        if (command.verb().equals("start")) {
            system = command.system(SharedSystem.class);
            system.start(command.path(1));
            return List.of();
        }
        SharedSystem shared = requireNonNull(system);
        return List.of(
                switch (command.verb()) {
                    case "burst" -> longestWait(shared, shared.prepareBurst(command.number(0), command.number(1)));
                    case "deletion" -> longestWait(shared, shared.prepareDeletion(command.number(0)));
                    case "join" -> timeToJoin(shared, command.number(0), Boolean.parseBoolean(command.text(1)));
                    default -> throw command.unknown();
                });
    }

    private static double longestWait(SharedSystem shared, Runnable work) {
        CompletableFuture<Void> other = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        long longest = 0;
        while (!other.isDone()) {
            long start = System.nanoTime();
            shared.commit();
            longest = Math.max(longest, System.nanoTime() - start);
        }
        other.join();
        return longest / 1e6;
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
