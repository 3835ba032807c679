package io.belfry.bench.roles;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Publishes on a timetable, and records how long after its due time each event is heard. A system that holds the
 * publisher up is so charged for every event that it delays. For one thread, apart from the listener.
 */
public final class PacedPublisher {
    /** Linux wakes a sleeper about 55 µs late, so the last of each wait is spun. */
    private static final long SPIN_NANOS = TimeUnit.MICROSECONDS.toNanos(70);

    /** Few enough that no peer drops any. */
    private static final int MAX_UNHEARD = 8_192;

    private static final int REHEARSAL_BURST = 32;

    private record Timetable(long firstEvent, long start, long interval) {
        long due(long event) {
            return start + (event - firstEvent) * interval;
        }
    }

    private final Histogram delays = new Histogram(TimeUnit.DAYS.toNanos(1), 3);
    private final CountingListener listener = CountingListener.reacting(this::record);
    private volatile Timetable timetable = new Timetable(0, System.nanoTime(), 0);
    private long published;

    public CountingListener listener() {
        return listener;
    }

    /** Sends small bursts back to back, which has the code compiled sooner than the timetable would. */
    void rehearse(BenchPublisher publisher, Duration length) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        while (System.nanoTime() - end < 0) {
            time(publisher, REHEARSAL_BURST, Duration.ZERO);
        }
    }

    /** Returns the delays in nanoseconds, which hold until the next call. */
    public Histogram time(BenchPublisher publisher, long events, Duration interval) throws Exception {
        delays.reset();
        Timetable times = new Timetable(published, System.nanoTime(), interval.toNanos());
        timetable = times;
        for (long end = published + events; published < end; published++) {
            if (published - listener.heard() >= MAX_UNHEARD) {
                listener.await(published);
            }
            waitUntil(times.due(published));
            publisher.publish(NetworkEvent.numbered(published));
        }
        listener.await(published);
        return delays;
    }

    private void record(NetworkEvent event) {
        // An event from the future is the tally's to report.
        delays.recordValue(Math.max(0, System.nanoTime() - timetable.due(event.sequence())));
    }

    private static void waitUntil(long due) {
        for (long left; (left = due - System.nanoTime()) > 0; ) {
            if (left > SPIN_NANOS) {
                LockSupport.parkNanos(left - SPIN_NANOS);
            } else {
                Thread.onSpinWait();
            }
        }
    }
}
