package io.belfry.model.internal;

import io.belfry.api.Guarantee;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;

/**
 * The receipts of one batch of events: it bounds how many are open, and sums up those that have come. One thread adds and
 * waits; receipts complete on any.
 */
public final class BatchReceipts {
    /** Deadlines run from the publish, so with a larger window events would expire just by queueing for a slow listener. */
    private static final int AT_LEAST_ONCE_WINDOW = 2048;
    /** Wide enough that a full queue is met by the broker's overflow rules first. */
    private static final int AT_MOST_ONCE_WINDOW = 65_536;
    /** The batch is given up at this many. A stuck listener fails each window only at its deadline, so a long file would take hours. */
    private static final int MAX_FAILURES = 100;

    private static final int MAX_NAMED = 10;

    /**
     * What became of the events.
     *
     * @param unheard the events that nobody listened to
     * @param dropped the copies that were lost before they left this member
     * @param unreachable the copies that unreachable instances missed
     *  @param failed the receipts that failed, or {@link #isMissed were missed}
     * @param unconfirmed the first few subscriptions that did not confirm
     * @param firstFailure empty if no receipt has failed
     */
    public record Totals(
            long published,
            long unheard,
            long dropped,
            long unreachable,

            long failed,
            List<String> unconfirmed,
            boolean moreUnconfirmed,
            String firstFailure) {}

    private final Guarantee guarantee;
    private final int window;
    private final Semaphore room;
    private final Set<String> unconfirmed = new LinkedHashSet<>();
    private long published;
    private long unheard;
    private long dropped;
    private long unreachable;

    private volatile long failed;
    private boolean moreUnconfirmed;
    private String firstFailure = "";

    /** Starts with the window that suits a guarantee. */
    public BatchReceipts(Guarantee guarantee) {
        this(guarantee, guarantee == Guarantee.AT_LEAST_ONCE ? AT_LEAST_ONCE_WINDOW : AT_MOST_ONCE_WINDOW);
    }

    /** Lets so many be open at once. */
    public BatchReceipts(Guarantee guarantee, int window) {
        this.guarantee = guarantee;
        this.window = window;
        this.room = new Semaphore(window);
    }

    /** Waits until the window has room, which the next {@link #add} takes. */
    public void awaitRoom() throws InterruptedException {
        room.acquire();
        room.release();
    }

    /** Counts an event as published. */
    public void add(CompletionStage<Receipt> receipt) {
        room.acquireUninterruptibly();
        published++;
        var unused = receipt.whenComplete((outcome, failure) -> {
            try {
                if (failure == null) {
                    count(outcome);
                } else {
                    countFailure(failure);
                }
            } finally {
                room.release();
            }
        });
    }

    /** Whether an at-least-once event missed an unreachable instance or an ended group. Its publisher must then keep its copy. */
    public boolean isMissed(Receipt receipt) {
        return guarantee == Guarantee.AT_LEAST_ONCE
                && (receipt.unreachable() > 0 || !receipt.endedGroups().isEmpty());
    }

    /** Waits for every receipt, which the broker settles by its deadline at the latest. */
    public void awaitAll() throws InterruptedException {
        room.acquire(window);
        room.release(window);
    }

    /** How many were added. */
    public long published() {
        return published;
    }

    /** Whether so many have failed that the rest of the batch should not be published. */
    public boolean isHopeless() {
        return failed >= MAX_FAILURES;
    }

    /** The sums so far. */
    public synchronized Totals totals() {
        return new Totals(
                published,
                unheard,
                dropped,
                unreachable,
                failed,
                List.copyOf(unconfirmed),
                moreUnconfirmed,
                firstFailure);
    }

    private synchronized void count(Receipt receipt) {
        if (isMissed(receipt)) {
            countFailure(whoMissed(receipt), receipt.unreachableInstances());
        } else if (receipt.chosen() == 0 && receipt.unreachable() == 0) {
            unheard++;
        }
        dropped += receipt.dropped();
        unreachable += receipt.unreachable();
    }

    private static String whoMissed(Receipt receipt) {
        return receipt.endedGroups().isEmpty()
                ? "The event did not reach " + String.join(", ", receipt.unreachableInstances())
                        + ", which could not be reached."
                : "The event did not reach the group "
                        + Json.write(receipt.endedGroups().get(0)) + ", which has ended.";
    }

    private void countFailure(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        countFailure(
                String.valueOf(cause.getMessage()),
                cause instanceof PublishException refusal ? refusal.unconfirmed() : List.of());
    }

    private synchronized void countFailure(String why, Collection<String> ids) {
        if (failed++ == 0) {
            firstFailure = why;
        }
        for (String id : ids) {
            if (unconfirmed.size() < MAX_NAMED) {
                unconfirmed.add(id);
            } else if (!unconfirmed.contains(id)) {
                moreUnconfirmed = true;
            }
        }
    }
}
