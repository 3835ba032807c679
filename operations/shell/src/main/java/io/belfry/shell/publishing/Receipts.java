package io.belfry.shell.publishing;

import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.shell.output.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The receipts of one command: it bounds how many are open, and sums up those that have come. One thread adds and
 * waits; receipts complete on any.
 */
final class Receipts {
    private static final int MAX_NAMED = 10;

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

    Receipts(int window) {
        this.window = window;
        this.room = new Semaphore(window);
    }

    /** Waits until the window has room, which the next {@link #add} takes. */
    void awaitRoom() throws InterruptedException {
        room.acquire();
        room.release();
    }

    void add(CompletionStage<Receipt> receipt) {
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

    /** Waits for every receipt, which the broker settles by its deadline at the latest. */
    void awaitAll() throws InterruptedException {
        room.acquire(window);
        room.release(window);
    }

    long published() {
        return published;
    }

    long failed() {
        return failed;
    }

    /** What became of the events, in a few sentences. */
    synchronized String summary() {
        return "Published " + Text.events(published) + "."
                + (unheard == 0 ? "" : " Nobody listened to " + Text.number(unheard) + ".")
                + (dropped == 0 ? "" : " Copies dropped: " + Text.number(dropped) + ".")
                + (unreachable == 0
                        ? ""
                        : " Copies missed by unreachable instances: " + Text.number(unreachable) + ".");
    }

    /** What went wrong, naming each subscription by the given function. */
    String failures(UnaryOperator<String> nameOf) {
        List<String> ids;
        String more;
        String first;
        synchronized (this) {
            ids = List.copyOf(unconfirmed);
            more = moreUnconfirmed ? " and others." : ".";
            first = firstFailure;
        }
        String who = ids.stream().map(nameOf).collect(Collectors.joining(", "));
        return Text.number(failed) + " of " + Text.number(published) + " receipts failed."
                + (ids.isEmpty() ? "" : " Not confirmed by " + who + more)
                + " The first failure: " + first;
    }

    private synchronized void count(Receipt receipt) {
        if (receipt.chosen() == 0 && receipt.unreachable() == 0) {
            unheard++;
        }
        dropped += receipt.dropped();
        unreachable += receipt.unreachable();
    }

    private synchronized void countFailure(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (failed++ == 0) {
            firstFailure = String.valueOf(cause.getMessage());
        }
        if (cause instanceof PublishException refusal) {
            for (String id : refusal.unconfirmed()) {
                if (unconfirmed.size() < MAX_NAMED) {
                    unconfirmed.add(id);
                } else if (!unconfirmed.contains(id)) {
                    moreUnconfirmed = true;
                }
            }
        }
    }
}
