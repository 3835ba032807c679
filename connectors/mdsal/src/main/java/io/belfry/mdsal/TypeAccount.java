package io.belfry.mdsal;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One type's counters and its last error. Safe for any thread. */
final class TypeAccount {
    private static final Logger LOG = LoggerFactory.getLogger(TypeAccount.class);
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private final AtomicLongArray counts = new AtomicLongArray(BridgeCounter.values().length);
    private final Map<BridgeCounter, Long> logged = new EnumMap<>(BridgeCounter.class);
    private Optional<String> lastError = Optional.empty();

    @SuppressWarnings("EnumOrdinal")
    void count(BridgeCounter tally, long events) {
        counts.addAndGet(tally.ordinal(), events);
    }

    /** Counts an error, and logs each kind of it at most once a minute. */
    synchronized void count(BridgeFailure mishap) {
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
    Map<BridgeCounter, Long> counts() {
        Map<BridgeCounter, Long> all = new EnumMap<>(BridgeCounter.class);
        for (BridgeCounter tally : BridgeCounter.values()) {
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
