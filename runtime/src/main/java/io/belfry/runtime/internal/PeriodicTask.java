package io.belfry.runtime.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs work when woken, and on a timer: often while it is busy, seldom while idle. The work may block. Safe for any thread. */
public final class PeriodicTask implements AutoCloseable {
    private static final long BUSY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** The usual pause while there is nothing to do. */
    public static final Duration IDLE = Duration.ofMillis(500);

    private final Platform platform;
    private final long idleNanos;
    private final BooleanSupplier work;
    private final SerialTask task;
    private volatile boolean started;
    private volatile boolean closed;

    /** When the timer that was set last goes off. For the task alone. */
    private long dueAt;

    /** Creates a task. {@code work} returns true while it is busy, to be run again soon. */
    public PeriodicTask(Platform platform, BooleanSupplier work) {
        this(platform, IDLE, work);
    }

    /** The same with another pause while idle, for tasks of which a member runs hundreds. */
    public PeriodicTask(Platform platform, Duration idle, BooleanSupplier work) {
        this.platform = platform;
        this.idleNanos = idle.toNanos();
        this.work = work;
        this.task = new SerialTask(platform.listeners(), this::run);
        this.dueAt = platform.nanoTime();
    }

    public void start() {
        started = true;
        wake();
    }

    /** Never blocks, and takes no lock of the work's. */
    public void wake() {
        if (started && !closed) {
            task.signal();
        }
    }

    /** No run begins after this, though one may be under way. */
    @Override
    public void close() {
        closed = true;
    }

    private void run() {
        boolean busy = true;
        try {
            busy = !closed && work.getAsBoolean();
        } finally {
            long now = platform.nanoTime();
            long delay = busy ? BUSY_NANOS : idleNanos;
            if (!closed && (dueAt - now <= 0 || dueAt - now > delay)) {
                dueAt = now + delay;
                platform.schedule(this::wake, delay);
            }
        }
    }
}
