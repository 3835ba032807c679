package io.belfry.shard.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The requests that wait for the log, within a budget of bytes, and the batch of them under way. Safe for any thread. */
final class Outbox {
    private static final int MAX_BYTES = 32 << 20;
    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final int MAX_BATCH_REQUESTS = 1024;

    private final Deque<Request> waiting = new ArrayDeque<>();
    private final AtomicLong bytes = new AtomicLong();
    private List<Request> underWay = List.of();
    private boolean closed;

    /** Queues a request, waiting for room until its deadline. Their callers bound the chores, which never wait. */
    synchronized void add(Request request) {
        try {
            while (!closed && request.kind() != Request.Kind.CHORE && bytes.get() >= MAX_BYTES) {
                if (request.nanosLeft() <= 0) {
                    request.fail("Too many earlier commits and reads are still waiting.");
                    return;
                }
                // Room is made without this lock, and so without a signal.
                TimeUnit.MILLISECONDS.timedWait(this, 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            request.fail("The wait for room was interrupted.");
            return;
        }
        if (closed) {
            request.fail("The shard has stopped.");
            return;
        }
        bytes.addAndGet(request.weight());
        var unused = request.result().whenComplete((result, failure) -> bytes.addAndGet(-request.weight()));
        waiting.add(request);
        if (waiting.size() == 1) {
            notifyAll();
        }
    }

    boolean hasRoom() {
        return bytes.get() < MAX_BYTES / 2;
    }

    /** Waits for a request, and returns false once it is closed. */
    synchronized boolean awaitAny() throws InterruptedException {
        while (!closed && waiting.isEmpty()) {
            wait();
        }
        return !closed;
    }

    /** Passes every waiting barrier, unless a command comes first. Returns whether one does. */
    synchronized boolean passBarriers() {
        for (Iterator<Request> each = waiting.iterator(); each.hasNext(); ) {
            Request request = each.next();
            if (request.isCommand()) {
                return true;
            }
            if (request.kind() == Request.Kind.BARRIER) {
                each.remove();
                request.succeed();
            }
        }
        return false;
    }

    synchronized List<Request> takeBatch() {
        List<Request> batch = new ArrayList<>();
        int size = 0;
        while (!waiting.isEmpty() && size < MAX_BATCH_BYTES && batch.size() < MAX_BATCH_REQUESTS) {
            Request request = waiting.remove();
            request.markSent();
            size += request.command().length;
            batch.add(request);
        }
        underWay = batch;
        return batch;
    }

    /** The batch is over. Chores that it did not see through go first in the next. */
    synchronized void endBatch() {
        for (int i = underWay.size() - 1; i >= 0; i--) {
            Request request = underWay.get(i);
            if (request.kind() == Request.Kind.CHORE && !request.hasEnded()) {
                waiting.addFirst(request);
            }
        }
        underWay = List.of();
    }

    /** Fails the requests that the test picks. */
    synchronized void fail(Predicate<Request> due, String why) {
        Stream.concat(underWay.stream(), waiting.stream()).filter(due).forEach(request -> request.fail(why));
        waiting.removeIf(Request::hasEnded);
    }

    synchronized void close() {
        closed = true;
        fail(request -> true, "The shard has stopped.");
        notifyAll();
    }
}
