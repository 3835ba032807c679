package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RunFailure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;

/** Publishes with a bounded number of confirmations open, and reads each. */
final class Confirming<T> implements BenchPublisher {
    private final int limit;
    private final Function<NetworkEvent, CompletionStage<T>> send;
    private final Predicate<T> isGood;
    private final Deque<CompletableFuture<T>> open = new ArrayDeque<>();

    Confirming(int limit, Function<NetworkEvent, CompletionStage<T>> send, Predicate<T> isGood) {
        this.limit = limit;
        this.send = send;
        this.isGood = isGood;
    }

    /** For confirmations that say no by failing. */
    static <T> Confirming<T> of(int limit, Function<NetworkEvent, CompletionStage<T>> send) {
        return new Confirming<>(limit, send, any -> true);
    }

    @Override
    public void publish(NetworkEvent event) {
        if (open.size() == limit) {
            awaitOldest();
        }
        open.add(send.apply(event).toCompletableFuture());
    }

    @Override
    public void flush() {
        while (!open.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        T confirmation = open.remove().join();
        if (!isGood.test(confirmation)) {
            throw new RunFailure("An event was not confirmed: " + confirmation);
        }
    }
}
