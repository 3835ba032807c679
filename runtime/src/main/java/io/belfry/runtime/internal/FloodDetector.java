package io.belfry.runtime.internal;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells a flood from a trickle. Waking a thread costs more than dozens of events do, so under a flood a task that has
 * caught up waits a moment for more, where it would otherwise go idle and be woken for every few. For one thread,
 * except that any may cut a wait short.
 */
public final class FloodDetector {
    private static final long SPAN_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int FLOOD_EVENTS = 40;

    private final Platform platform;
    private final long lingerNanos;
    private long spanStart;
    private long inSpan;
    private long sinceAsked;
    private volatile @Nullable Thread lingering;
    private volatile boolean hurried;

    public FloodDetector(Platform platform, long lingerNanos) {
        this.lingerNanos = lingerNanos;
        this.platform = platform;
    }

    public void count(int events) {
        sinceAsked += events;
    }

    /** Called when nothing waits. Returns whether it lingered, so that more may have come. */
    public boolean lingers() {
        if (sinceAsked == 0) {
            return false;
        }
        long now = platform.nanoTime();
        boolean flood = (inSpan += sinceAsked) >= FLOOD_EVENTS;
        sinceAsked = 0;
        if (now - spanStart >= SPAN_NANOS) {
            spanStart = now;
            // Give the new span a head start, so that a flood needs only half as many events to continue.
            inSpan = flood ? FLOOD_EVENTS / 2 : 0;
        }
        if (!flood) {
            return false;
        }
        lingering = Thread.currentThread();
        try {
            return hurried || platform.linger(lingerNanos);
        } finally {
            hurried = false;
            lingering = null;
        }
    }

    public boolean isLingering() {
        return lingering != null;
    }

    /** Ends the wait that is under way, or else the next one. */
    public void hurry() {
        hurried = true;
        Thread thread = lingering;
        if (thread != null) {
            lingering = null;
            LockSupport.unpark(thread);
        }
    }
}
