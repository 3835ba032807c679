package io.belfry.topic.managed;

import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.Entry;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls an application's handler: one that blocks on a thread for each entry, and any other in order. Safe for any thread. */
final class EntryHandler {
    private final int concurrency;
    private final Executor threads;
    private final Set<Thread> calling = ConcurrentHashMap.newKeySet();

    /** Null once closed, so that nothing of its bundle is kept. */
    private volatile @Nullable Function<Entry, CompletionStage<?>> call;

    EntryHandler(Platform platform, int concurrency, boolean blocks, Function<Entry, CompletionStage<?>> call) {
        this.concurrency = concurrency;
        this.call = call;
        this.threads = blocks ? platform.listeners() : inOrder(platform.listeners());
    }

    int concurrency() {
        return concurrency;
    }

    /** The stage says whether the handler has had the entry, which it has not if it was closed first. It fails as the handler does. */
    CompletableFuture<Boolean> handle(Entry entry) {
        return CompletableFuture.completedFuture(entry).thenComposeAsync(this::callWith, threads);
    }

    boolean isCalledHere() {
        return calling.contains(Thread.currentThread());
    }

    void close() {
        call = null;
    }

    private CompletionStage<Boolean> callWith(Entry entry) {
        Function<Entry, CompletionStage<?>> present = call;
        if (present == null) {
            return CompletableFuture.completedFuture(false);
        }
        calling.add(Thread.currentThread());
        try {
            return requireNonNull(present.apply(entry), "The handler returned null, and not a stage.")
                    .thenApply(value -> true);
        } finally {
            calling.remove(Thread.currentThread());
            // An interrupt that one call left behind is not meant for the next.
            Thread.interrupted();
        }
    }

    /** The concurrency bounds its queue. */
    private static Executor inOrder(Executor threads) {
        Queue<Runnable> calls = new ConcurrentLinkedQueue<>();
        SerialTask task = new SerialTask(threads, () -> {
            for (Runnable next; (next = calls.poll()) != null; ) {
                next.run();
            }
        });
        return next -> {
            calls.add(next);
            task.signal();
        };
    }
}
