package io.belfry.itests;

import io.belfry.cluster.ClusterException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;

/** Runs a console command with the numbers from 0 on a thread of its own, and notes which of them succeeded. */
final class Repeating {
    private final List<Integer> confirmed = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> ended;
    private volatile boolean stopped;

    Repeating(int node, IntFunction<String> command) {
        ended = CompletableFuture.runAsync(
                () -> {
                    for (int number = 0; !stopped && SharedNodes.node(node).isRunning(); number++) {
                        try {
                            SharedNodes.node(node).exec(command.apply(number));
                            confirmed.add(number);
                        } catch (ClusterException e) {
                            // It may or may not have taken effect.
                        }
                    }
                },
                task -> new Thread(task).start());
    }

    /** Returns once so many more have succeeded. */
    void awaitMore(int count) {
        int wanted = confirmed.size() + count;
        SharedNodes.eventually().until(() -> confirmed.size() >= wanted);
    }

    /** Ends it, and gives the numbers that succeeded. */
    List<Integer> stop() {
        stopped = true;
        ended.join();
        return confirmed;
    }
}
