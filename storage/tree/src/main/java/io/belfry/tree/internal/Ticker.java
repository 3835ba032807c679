package io.belfry.tree.internal;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that does its work every few dozen milliseconds, and at once when woken. */
public final class Ticker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Thread thread;
    private volatile boolean closed;

    public Ticker(String name, Runnable work) {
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

    private void run(Runnable work) {
        while (!closed) {
            try {
                work.run();
            } catch (RuntimeException e) {
                LOG.error("A task of {} failed; it runs again shortly.", thread.getName(), e);
            }
            LockSupport.parkNanos(TICK_NANOS);
        }
    }
}
