package io.belfry.push;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Keeps one write to the log open at a time, so that the next covers all that happened meanwhile. Safe for any thread. */
final class LogWriter {
    private static final Duration AFTER_A_FAILED_WRITE = Duration.ofMillis(500);

    private final Executor thread;
    private final BooleanSupplier needed;
    private final Supplier<CompletionStage<Void>> write;
    private final AtomicBoolean writing = new AtomicBoolean();
    private volatile long notBefore = System.nanoTime();

    LogWriter(Executor thread, BooleanSupplier needed, Supplier<CompletionStage<Void>> write) {
        this.thread = thread;
        this.needed = needed;
        this.write = write;
    }

    static CompletionStage<Void> staged(Supplier<CompletionStage<Void>> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Starts a write, if one is needed and none is open. */
    void flush() {
        if (needed.getAsBoolean() && System.nanoTime() - notBefore >= 0 && writing.compareAndSet(false, true)) {
            thread.execute(() -> staged(write).whenComplete((nothing, failure) -> {
                if (failure != null) {
                    notBefore = System.nanoTime() + AFTER_A_FAILED_WRITE.toNanos();
                }
                writing.set(false);
                flush();
            }));
        }
    }
}
