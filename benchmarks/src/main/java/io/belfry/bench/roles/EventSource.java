package io.belfry.bench.roles;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.NetworkEvent;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Numbers events, and publishes them as fast as a system takes them. For one thread at a time. */
final class EventSource {
    private static final int MAX_EVENTS_PER_CLOCK_READING = 256;
    private static final long SHORT_BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final BenchPublisher publisher;
    private long published;

    EventSource(BenchPublisher publisher) {
        this.publisher = publisher;
    }

    /** Returns how many it has published since it began. */
    long flood(Duration length) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        return floodWhile(() -> System.nanoTime() - end < 0);
    }

    /** Bursts grow only while they are short, so that a slow system overruns its time by little. */
    long floodWhile(BooleanSupplier wanted) throws Exception {
        int size = 1;
        do {
            long start = System.nanoTime();
            burst(publisher, published, size);
            published += size;
            if (size < MAX_EVENTS_PER_CLOCK_READING && System.nanoTime() - start < SHORT_BURST_NANOS) {
                size *= 2;
            }
        } while (wanted.getAsBoolean());
        publisher.flush();
        return published;
    }

    private static void burst(BenchPublisher to, long first, int size) throws Exception {
        for (int i = 0; i < size; i++) {
            to.publish(NetworkEvent.numbered(first + i));
        }
    }
}
