package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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

    /** Counts what becomes of an event that is made and published now. */
    void send(String type, Supplier<CompletionStage<Receipt>> publishing) {
        try {
            var unused = publishing.get().whenComplete((receipt, failure) -> settle(type, receipt, failure));
        } catch (BridgeFailure e) {
            count(e);
        } catch (RuntimeException e) {
            count(new BridgeFailure(BridgeCounter.UNSENT, type + " could not be published: " + withoutContent(e)));
        }
    }

    void settle(String type, @Nullable Receipt receipt, @Nullable Throwable failure) {
        if (receipt == null) {
            count(new BridgeFailure(
                    BridgeCounter.UNSENT, "The receipt of a " + type + " failed: " + withoutContent(failure)));
        } else {
            count(BridgeCounter.DROPPED, (long) receipt.dropped() + receipt.unreachable());
            count(BridgeCounter.SENT, 1);
        }
    }

    /** The row of a rule whose events only go out. */
    BridgeReport.Row outgoingRow(
            String type, String rule, BridgeReport.State out, Priority priority, Guarantee guarantee, int waiting) {
        return new BridgeReport.Row(
                type, rule, out, BridgeReport.State.OFF, "all", priority, guarantee, waiting, counts(), lastError());
    }

    /** A receipt's message repeats what listeners threw, which may quote the payload. */
    static String withoutContent(@Nullable Throwable failure) {
        return switch (failure) {
            case null -> "no cause is known";
            case CompletionException wrapper -> withoutContent(wrapper.getCause());
            case PublishException receipt ->
                switch (receipt.reason()) {
                    case REFUSED -> "the broker had no room for it, or has stopped";
                    case UNENCODABLE -> "it is too large or too deep";
                    case FAILED -> String.join(", ", receipt.unconfirmed()) + " could not take it";
                    case UNKNOWN -> String.join(", ", receipt.unconfirmed()) + " did not confirm it in time";
                    case ABSENT ->
                        "a group that wants it is out of reach or has not claimed its key, or this node cannot know who listens";
                };
            default -> failure.getClass().getName();
        };
    }
}
