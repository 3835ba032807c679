package io.belfry.testkit.internal.contract;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for what a provider does in the background. */
public final class Waits {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private Waits() {}

    /** Fails after a minute, naming what it waited for. */
    public static void until(Supplier<String> what, BooleanSupplier condition) {
        until(PATIENCE, what, condition);
    }

    static void until(Duration patience, Supplier<String> what, BooleanSupplier condition) {
        long end = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            if (end - System.nanoTime() < 0 || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("Waited " + patience.toSeconds() + " s for " + what.get() + ".");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
