package io.belfry.impl.gossip;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;

/** The stages that wait for a version of this member's bucket to be known everywhere. The registry locks it. */
final class SpreadWaiters {
    private final Executor callbacks;
    private final LongFunction<CompletionStage<Void>> askAgain;
    private final NavigableMap<Long, CompletableFuture<Void>> waiting = new TreeMap<>();
    private boolean abandoned;

    /** Makes one whose {@code askAgain} calls {@link #of} under the registry's lock. */
    SpreadWaiters(Executor callbacks, LongFunction<CompletionStage<Void>> askAgain) {
        this.askAgain = askAgain;
        this.callbacks = callbacks;
    }

    CompletionStage<Void> of(long version, long knownEverywhere) {
        if (abandoned) {
            return CompletableFuture.failedFuture(stopped());
        }
        if (version <= knownEverywhere) {
            return CompletableFuture.allOf();
        }
        if (waiting.size() >= SubscriptionBucket.MAX_ENTRIES) {
            return CompletableFuture.failedFuture(
                    new IllegalStateException("Too many registrations are waiting for a member that does not answer."));
        }
        return waiting.computeIfAbsent(version, unused -> new CompletableFuture<>())
                .copy();
    }

    void reached(long knownEverywhere) {
        Map<Long, CompletableFuture<Void>> done = waiting.headMap(knownEverywhere, true);
        done.forEach((version, stage) -> callbacks.execute(() -> finish(version, stage)));
        done.clear();
    }

    void abandon() {
        abandoned = true;
        waiting.values().forEach(stage -> callbacks.execute(() -> stage.completeExceptionally(stopped())));
        waiting.clear();
    }

    /** A member that was away for a moment may be back by now, and must be told first. */
    private void finish(long version, CompletableFuture<Void> stage) {
        var unused = askAgain.apply(version).whenComplete((nothing, failure) -> {
            if (failure == null) {
                stage.complete(null);
            } else {
                stage.completeExceptionally(failure);
            }
        });
    }

    private static IllegalStateException stopped() {
        return new IllegalStateException("The broker stopped before every member knew the subscription.");
    }
}
