package io.belfry.mdsal;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One type's counters and its last error. Safe for any thread. */
final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private final AtomicLongArray counts = new AtomicLongArray(Tally.values().length);
    private final Map<Tally, Long> logged = new EnumMap<>(Tally.class);
    private Optional<String> lastError = Optional.empty();

    @SuppressWarnings("EnumOrdinal")
    void count(Tally tally, long events) {
        counts.addAndGet(tally.ordinal(), events);
    }

    /** Counts an error, and logs each kind of it at most once a minute. */
    synchronized void count(Mishap mishap) {
        lastError = Optional.of(mishap.getMessage());
        count(mishap.tally(), 1);
        long now = System.nanoTime();
        Long last = logged.get(mishap.tally());
        if (last == null || now - last > QUIET_NANOS) {
            logged.put(mishap.tally(), now);
            LOG.warn("{} (belfry:mdsal counts further ones)", mishap.getMessage());
        }
    }

    @SuppressWarnings("EnumOrdinal")
    Map<Tally, Long> counts() {
        Map<Tally, Long> all = new EnumMap<>(Tally.class);
        for (Tally tally : Tally.values()) {
            all.put(tally, counts.get(tally.ordinal()));
        }
        return all;
    }

    boolean isEmpty() {
        return counts().values().stream().allMatch(count -> count == 0);
    }

    synchronized Optional<String> lastError() {
        return lastError;
    }
}
