package io.belfry.shard.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The requests that wait for the log, and the batch of them under way. Bulk commands have a lane and room of their own,
 * so that a flood of them delays another request by one batch at most. Safe for any thread.
 */
final class Outbox {
    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final int MAX_BATCH_REQUESTS = 1024;

    /** How many bulk commands go in a batch that others are in, so that neither lane starves. */
    private static final int BULK_BESIDE_OTHERS = 64;

    /** Enough to fill the next batch while one is under way. */
    private static final int MAX_BULK_BYTES = 3 * MAX_BATCH_BYTES;

    /** However short memory is, a few hundred small requests can be open, such as those that would drain a topic. */
    private static final int LEAST_ROOM_BYTES = 256 << 10;

    /** Room also grows without a signal, as other holders give memory back. */
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final class Lane {
        final Deque<Request> waiting = new ArrayDeque<>();
        final Condition roomMade = lock.newCondition();
        final long maxBytes;
        long bytes;

        Lane(long maxBytes) {
            this.maxBytes = maxBytes;
        }

        boolean isFull() {
            return bytes >= Math.min(maxBytes, room());
        }
    }

    private final Shard.Memory memory;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition added = lock.newCondition();
    private final Lane usual = new Lane(Long.MAX_VALUE);
    private final Lane bulk = new Lane(MAX_BULK_BYTES);
    private List<Request> underWay = List.of();
    private boolean closed;
    private boolean bulkLeftOut;

    Outbox(Shard.Memory memory) {
        this.memory = memory;
    }

    /** Queues a request, waiting for room until its deadline. Their callers bound the chores, which never wait. */
    void add(Request request) {
        Lane lane = request.kind() == Request.Kind.BULK ? bulk : usual;
        lock.lock();
        try {
            while (!closed && request.kind() != Request.Kind.CHORE && lane.isFull()) {
                if (request.nanosLeft() <= 0) {
                    request.fail("Too many earlier commits and reads are still waiting.");
                    return;
                }
                var unused = lane.roomMade.awaitNanos(Math.min(RECHECK_NANOS, request.nanosLeft()));
            }
            if (closed) {
                request.fail("The shard has stopped.");
                return;
            }
            draw(lane, request.weight());
            request.whenEnded(() -> locked(() -> draw(lane, -request.weight())));
            lane.waiting.add(request);
            added.signal();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            request.fail("The wait for room was interrupted.");
        } finally {
            lock.unlock();
        }
    }

    /** Whether a request would be queued without a wait. */
    boolean hasRoom() {
        return lockedGet(() -> usual.bytes <= room() / 2);
    }

    /** Waits for a request, and returns false once it is closed. */
    boolean awaitAny() throws InterruptedException {
        lock.lock();
        try {
            while (!closed && usual.waiting.isEmpty() && bulk.waiting.isEmpty()) {
                added.await();
            }
            return !closed;
        } finally {
            lock.unlock();
        }
    }

    /** Passes every waiting barrier, unless a command comes first. Returns whether one does. */
    boolean passBarriers() {
        return lockedGet(() -> {
            for (Iterator<Request> each = usual.waiting.iterator(); each.hasNext(); ) {
                Request request = each.next();
                if (request.isCommand()) {
                    return true;
                }
                if (request.kind() == Request.Kind.BARRIER) {
                    each.remove();
                    request.succeed();
                }
            }
            return !bulk.waiting.isEmpty();
        });
    }

    List<Request> takeBatch() {
        return lockedGet(() -> {
            List<Request> batch = new ArrayList<>();
            int size = bulkLeftOut && !bulk.waiting.isEmpty() ? 0 : take(usual, MAX_BATCH_REQUESTS, 0, batch);
            bulkLeftOut = size >= MAX_BATCH_BYTES;
            take(bulk, batch.isEmpty() ? MAX_BATCH_REQUESTS : batch.size() + BULK_BESIDE_OTHERS, size, batch);
            underWay = batch;
            return batch;
        });
    }

    /** The batch is over. Chores that it did not see through go first in the next. */
    void endBatch() {
        locked(() -> {
            for (int i = underWay.size() - 1; i >= 0; i--) {
                Request request = underWay.get(i);
                if (request.kind() == Request.Kind.CHORE && !request.hasEnded()) {
                    usual.waiting.addFirst(request);
                }
            }
            underWay = List.of();
        });
    }

    /** Fails the requests that the test picks. */
    void fail(Predicate<Request> due, String why) {
        locked(() -> {
            Stream.of(underWay, usual.waiting, bulk.waiting)
                    .flatMap(Collection::stream)
                    .filter(due)
                    .forEach(request -> request.fail(why));
            usual.waiting.removeIf(Request::hasEnded);
            bulk.waiting.removeIf(Request::hasEnded);
        });
    }

    void close() {
        locked(() -> {
            closed = true;
            fail(request -> true, "The shard has stopped.");
            Stream.of(added, usual.roomMade, bulk.roomMade).forEach(Condition::signalAll);
        });
    }

    private long room() {
        return Math.max(LEAST_ROOM_BYTES, memory.room().getAsLong());
    }

    /** Returns the batch's size in bytes. */
    private static int take(Lane lane, int maxRequests, int sizeBefore, List<Request> batch) {
        int size = sizeBefore;
        while (!lane.waiting.isEmpty() && size < MAX_BATCH_BYTES && batch.size() < maxRequests) {
            Request request = lane.waiting.remove();
            request.markSent();
            size += request.command().length;
            batch.add(request);
        }
        return size;
    }

    /** One who waits is woken, and wakes the next in turn as it draws, so that a thousand do not wake for one place. */
    private void draw(Lane lane, int bytes) {
        lane.bytes += bytes;
        memory.drawn().accept(bytes);
        if (!lane.isFull()) {
            lane.roomMade.signal();
        }
    }

    private void locked(Runnable step) {
        var unused = lockedGet(() -> {
            step.run();
            return true;
        });
    }

    private <T> T lockedGet(Supplier<T> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }
}
