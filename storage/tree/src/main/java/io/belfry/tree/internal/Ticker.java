package io.belfry.tree.internal;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that does its work at once when woken, and otherwise often or, while it has nothing to watch, seldom. */
public final class Ticker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Thread thread;
    private volatile boolean closed;

    /** Makes one whose work returns whether it has something to watch. */
    public Ticker(String name, BooleanSupplier work) {
        thread = new Thread(null, () -> run(work), name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Ticker.class.getClassLoader());
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        LockSupport.unpark(thread);
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }

    private void run(BooleanSupplier work) {
        while (!closed) {
            boolean watching = true;
            try {
                watching = work.getAsBoolean();
            } catch (RuntimeException e) {
                LOG.error("A task of {} failed; it runs again shortly.", thread.getName(), e);
            }
            LockSupport.parkNanos(watching ? TICK_NANOS : REST_NANOS);
        }
    }
}
