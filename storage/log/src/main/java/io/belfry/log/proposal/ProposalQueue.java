package io.belfry.log.proposal;

import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The requests that wait for the log, and the batch of them under way. Bulk commands have a lane and room of their own,
 * so that a flood of them delays another request by one batch at most. Safe for any thread.
 */
final class ProposalQueue {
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
        final Deque<Proposal> waiting = new ArrayDeque<>();
        final Set<Thread> blocked = new LinkedHashSet<>();
        final long maxBytes;
        long bytes;

        Lane(long maxBytes) {
            this.maxBytes = maxBytes;
        }

        boolean isFull() {
            return bytes >= Math.min(maxBytes, room());
        }
    }

    private final MemoryAccount memory;
    private final Platform platform;
    private final Lane usual = new Lane(Long.MAX_VALUE);
    private final Lane bulk = new Lane(MAX_BULK_BYTES);
    private List<Proposal> underWay = List.of();
    private boolean closed;
    private boolean bulkLeftOut;

    ProposalQueue(MemoryAccount memory, Platform platform) {
        this.platform = platform;
        this.memory = memory;
    }

    /** Queues a request, waiting for room until its deadline. Idempotent requests never wait, so callers must limit their number. */
    void add(Proposal request) {
        Lane lane = request.kind() == Proposal.Kind.BULK ? bulk : usual;
        while (!tryAdd(request, lane)) {
            platform.park(Math.min(RECHECK_NANOS, request.nanosLeft(platform.nanoTime())));
        }
    }

    /** Whether a request would be queued without a wait. */
    synchronized boolean hasRoom() {
        return usual.bytes <= room() / 2;
    }

    /** Whether none waits to be sent. */
    synchronized boolean isEmpty() {
        return usual.waiting.isEmpty() && bulk.waiting.isEmpty();
    }

    /** Whether any waits or is under way. */
    synchronized boolean isBusy() {
        return !isEmpty() || !underWay.isEmpty();
    }

    /** Those that the next batch could take, once they have their commands. */
    synchronized List<Proposal> unchosen() {
        return usual.waiting.stream()
                .limit(MAX_BATCH_REQUESTS)
                .filter(request -> !request.isChosen())
                .toList();
    }

    /** For a blank shard: completes the barriers ahead of the first waiting command. Returns whether a command waits. */
    synchronized boolean passBarriers() {
        for (Iterator<Proposal> each = usual.waiting.iterator(); each.hasNext(); ) {
            Proposal request = each.next();
            if (request.isCommand()) {
                return true;
            }
            if (request.kind() == Proposal.Kind.BARRIER) {
                each.remove();
                request.succeed();
            }
        }
        return !bulk.waiting.isEmpty();
    }

    synchronized List<Proposal> takeBatch() {
        List<Proposal> batch = new ArrayList<>();
        int size = bulkLeftOut && !bulk.waiting.isEmpty() ? 0 : take(usual, MAX_BATCH_REQUESTS, 0, batch);
        bulkLeftOut = size >= MAX_BATCH_BYTES;
        take(bulk, batch.isEmpty() ? MAX_BATCH_REQUESTS : batch.size() + BULK_BESIDE_OTHERS, size, batch);
        underWay = batch;
        return batch;
    }

    /** Ends the batch under way. Its unfinished idempotent commands go to the front of the queue. */
    synchronized void endBatch() {
        for (int i = underWay.size() - 1; i >= 0; i--) {
            Proposal request = underWay.get(i);
            if (request.isIdempotent() && !request.hasEnded()) {
                usual.waiting.addFirst(request);
            }
        }
        underWay = List.of();
    }

    /** Fails the requests, waiting or under way, that match {@code due}. */
    synchronized void fail(Predicate<Proposal> due, String why) {
        Stream.of(underWay, usual.waiting, bulk.waiting)
                .flatMap(Collection::stream)
                .filter(due)
                .forEach(request -> request.fail(why));
        usual.waiting.removeIf(Proposal::hasEnded);
        bulk.waiting.removeIf(Proposal::hasEnded);
    }

    synchronized void close() {
        closed = true;
        fail(request -> true, "The shard has stopped.");
        Stream.of(usual, bulk).forEach(lane -> lane.blocked.forEach(LockSupport::unpark));
    }

    /** Returns whether it has been queued or failed. Otherwise this thread is unparked when there is room. */
    private synchronized boolean tryAdd(Proposal request, Lane lane) {
        lane.blocked.remove(Thread.currentThread());
        if (closed) {
            request.fail("The shard has stopped.");
        } else if (request.isIdempotent() || !lane.isFull()) {
            draw(lane, request.weight());
            request.whenEnded(() -> draw(lane, -request.weight()));
            lane.waiting.add(request);
        } else if (request.nanosLeft(platform.nanoTime()) <= 0) {
            request.fail("Too many earlier commits and reads are still waiting.");
        } else if (Thread.currentThread().isInterrupted()) {
            request.fail("The wait for room was interrupted.");
        } else {
            lane.blocked.add(Thread.currentThread());
            return false;
        }
        return true;
    }

    private long room() {
        return Math.max(LEAST_ROOM_BYTES, memory.narrow(memory.budget() / 4));
    }

    /** Returns the batch's size in bytes. */
    private static int take(Lane lane, int maxRequests, int sizeBefore, List<Proposal> batch) {
        int size = sizeBefore;
        while (!lane.waiting.isEmpty()
                && lane.waiting.getFirst().isChosen()
                && size < MAX_BATCH_BYTES
                && batch.size() < maxRequests) {
            Proposal request = lane.waiting.remove();
            request.markSent();
            size += request.command().length;
            batch.add(request);
        }
        return size;
    }

    /** Adjusts a lane's bytes. Wakes only one blocked thread, which wakes the next, so that a thousand do not wake for one place. */
    private synchronized void draw(Lane lane, int bytes) {
        lane.bytes += bytes;
        memory.add(bytes);
        if (!lane.blocked.isEmpty() && !lane.isFull()) {
            LockSupport.unpark(lane.blocked.iterator().next());
        }
    }
}
