package io.belfry.impl.delivery;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Listener;
import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.model.internal.SharedQueueMemory;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.FloodDetector;
import io.belfry.runtime.internal.SerialTask;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue in front of one listener, and the serial task that empties it. It is bounded by its subscriptions'
 * credit. Any thread adds and closes.
 */
public final class Inbox {
    private static final int DELIVERIES_PER_RUN = 4096;

    private static final long LINGER_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private final Facilities facilities;
    private final RetryPolicy retries;
    private final SerialTask task;
    private final FloodDetector flood;
    private final @Nullable SharedQueueMemory sharedMemory;
    private final InboxQueue queue = new InboxQueue();

    /** Null unless its listener is asynchronous. */
    private final @Nullable OpenStages calls;

    private final AtomicLong missed = new AtomicLong();

    private volatile @Nullable Listener listener;
    private volatile boolean closed;

    /** Whether it has had a copy that nobody else would get. */
    private volatile boolean keepsAll;

    // Whoever holds this lock is the queue's one consumer, so closing need not wait for a blocked listener.
    private final Object lock = new Object();

    private @Nullable Thread calling;
    private @Nullable Delivery retrying;
    private long retryAt;
    private @Nullable Runnable farewell;
    private long turns;

    // For the serial task alone.
    private int failures;

    /** Makes an inbox whose listener, if it has one, is told of missed events. */
    public Inbox(
            Facilities facilities,
            IntSupplier attemptsAllowed,
            @Nullable Listener listener,
            @Nullable AsyncOptions async) {
        this.facilities = facilities;
        this.retries = new RetryPolicy(attemptsAllowed);
        this.listener = listener;
        this.sharedMemory = listener instanceof SharedQueueMemory.Holder holder ? holder.sharedMemory() : null;
        this.flood = new FloodDetector(facilities.platform(), LINGER_NANOS);
        this.task = new SerialTask(facilities.platform().listeners(), this::drain);
        this.calls = async == null ? null : new OpenStages(async, facilities, retries, lock, task::signal);
    }

    /** Drops what is queued. No call but the farewell starts after this, though one may be under way. */
    public void close() {
        closed = true;
        listener = null;
        discard();
        synchronized (lock) {
            queue.dropChores();
            if (calls != null) {
                calls.abandonLater();
            }
            if (farewell == null) {
                return;
            }
        }
        task.signal();
    }

    /** Sets the last call of a closed inbox, or with null gives up one that has not started. */
    public void setFarewell(@Nullable Runnable work) {
        synchronized (lock) {
            farewell = work;
        }
    }

    /**
     * Runs work on the listener's thread, after earlier such work and before any copy that is added later, and while no stage is open. The caller
     * bounds how much waits. A closed inbox runs none.
     *
     * @param afterQueued whether the copies that are queued now go first
     */
    public void run(Runnable work, boolean afterQueued) {
        synchronized (lock) {
            if (closed) {
                return;
            }
            queue.addChore(work, afterQueued);
        }
        flood.hurry();
        task.signal();
    }

    /** A number that changes whenever the listener gets on to something new, or -1 while it has nothing in hand. */
    public long turn() {
        synchronized (lock) {
            if (hasOpenStages()) {
                return oldestOpenStage();
            }
            return calling == null && retrying == null && !(closed && farewell != null) ? -1 : turns;
        }
    }

    /** As {@link OpenStages#oldest}, in numbers that no {@link #turn} has otherwise. */
    long oldestOpenStage() {
        synchronized (lock) {
            return calls == null || calls.oldest() < 0 ? -1 : Long.MAX_VALUE - calls.oldest();
        }
    }

    /** Whether it has had drop-oldest copies, whose credit goes back while they are still queued. */
    public boolean isShedding() {
        synchronized (lock) {
            return queue.isShedding();
        }
    }

    /** Charges a copy to the memory budget, or returns false if the memory that its listener shares with others is full. */
    boolean hold(BudgetedEvent budgeted) {
        boolean room = sharedMemory == null || sharedMemory.hold(budgeted.event(), budgeted.size());
        if (room) {
            budgeted.hold();
        }
        return room;
    }

    /** Whether it can read {@link EventBatch}es, which are charged as a whole and should not stay open long. */
    boolean readsBatches() {
        return sharedMemory == null && calls == null;
    }

    void release(Delivery delivery) {
        if (EventBatch.paysFor(delivery)) {
            return;
        }
        BudgetedEvent budgeted = delivery.budgeted();
        budgeted.release();
        if (sharedMemory != null) {
            sharedMemory.release(budgeted.event());
        }
    }

    void add(Delivery delivery) {
        if (delivery.origin().insists()) {
            keepsAll = true;
        }
        queue.add(delivery);
        added(delivery);
    }

    /** Adds a copy that may be pushed out again by newer ones. */
    void addShedding(Delivery delivery, int capacity) {
        List<Delivery> shed;
        synchronized (lock) {
            shed = queue.addShedding(delivery, capacity);
        }
        shed.forEach(oldest -> oldest.subscription().dropQueued(oldest, Counter.DROPPED_OLDEST, DeliveryOutcome.GONE));
        added(delivery);
    }

    /** Adds a copy that takes the place of one with the same key. */
    void addLatest(@Nullable Object key, Delivery delivery) {
        Delivery superseded;
        synchronized (lock) {
            superseded = queue.addLatest(key, delivery);
        }
        if (superseded != null) {
            superseded.subscription().supersede(superseded);
        }
        added(delivery);
    }

    /** Takes out the copy that would be next, if it may be given up. */
    @Nullable
    Delivery evict() {
        synchronized (lock) {
            if (keepsAll) {
                return null;
            }
            Delivery parked = calls == null ? null : calls.evict();
            return parked == null ? queue.poll() : parked;
        }
    }

    void missed(long count) {
        if (listener != null) {
            missed.addAndGet(count);
            task.signal();
        }
    }

    boolean isClosed() {
        return closed;
    }

    boolean isCalledBy(Thread thread) {
        synchronized (lock) {
            return thread.equals(calling);
        }
    }

    /** Whether a call is under way on another thread, a stage is open, or the farewell is about to be. */
    public boolean isCalledElsewhere() {
        synchronized (lock) {
            return calling == null
                    ? hasOpenStages() || (closed && farewell != null)
                    : !calling.equals(Thread.currentThread());
        }
    }

    /** Wakes the task, or discards if closed. A pause for batching must delay neither a HIGH event nor a queue that is filling. */
    private void added(Delivery delivery) {
        if (delivery.budgeted().priority() == Priority.HIGH
                || (flood.isLingering() && delivery.subscription().isFilling(delivery))) {
            flood.hurry();
        }
        if (closed) {
            discard();
        } else {
            task.signal();
        }
    }

    private void discard() {
        List<Delivery> left = new ArrayList<>();
        synchronized (lock) {
            if (retrying != null) {
                left.add(retrying);
                retrying = null;
            }
            if (calls != null) {
                left.addAll(calls.takeWaiting());
            }
            for (Delivery delivery; (delivery = queue.poll()) != null; ) {
                left.add(delivery);
            }
        }
        left.forEach(
                delivery -> delivery.subscription().dropQueued(delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE));
    }

    private void drain() {
        try {
            for (int left = DELIVERIES_PER_RUN; left > 0; left--) {
                if (missed.get() != 0) {
                    tellMissed();
                }
                if (!(calls == null ? deliverNext() : step(calls)) && !runChore() && !flood.lingers()) {
                    return;
                }
            }
            task.signal();
        } finally {
            synchronized (lock) {
                calling = null;
            }
        }
    }

    private boolean deliverNext() {
        Delivery delivery = next();
        if (delivery != null) {
            deliver(delivery);
            flood.count(1);
        }
        return delivery != null;
    }

    private boolean step(OpenStages open) {
        Runnable step;
        synchronized (lock) {
            calling = Thread.currentThread();
            turns++;
            step = open.nextStep(queue, closed);
        }
        if (step != null) {
            step.run();
        }
        return step != null;
    }

    private boolean hasOpenStages() {
        return calls != null && calls.oldest() >= 0;
    }

    private @Nullable Delivery next() {
        synchronized (lock) {
            // Storing a reference costs a fence under G1.
            if (calling == null) {
                calling = Thread.currentThread();
            }
            if (closed) {
                return null;
            }
            if (retrying == null) {
                turns++;
                return queue.isChoreDue() ? null : queue.poll();
            }
            if (facilities.platform().nanoTime() - retryAt < 0) {
                return null;
            }
            Delivery again = retrying;
            retrying = null;
            facilities.counters().increment(Counter.RETRIED);
            return again;
        }
    }

    private boolean runChore() {
        Runnable chore;
        synchronized (lock) {
            if (hasOpenStages()) {
                chore = null;
            } else if (closed) {
                chore = farewell;
                farewell = null;
            } else {
                chore = retrying == null ? queue.pollChore() : null;
            }
        }
        if (chore != null) {
            chore.run();
        }
        return chore != null;
    }

    private void deliver(Delivery delivery) {
        if (delivery.subscription().caller().deliver(delivery, retries.isLast(delivery, failures))) {
            failures = 0;
            return;
        }
        long delay = RetryPolicy.pauseAfter(failures++);
        synchronized (lock) {
            retrying = delivery;
            retryAt = facilities.platform().nanoTime() + delay;
        }
        facilities.platform().schedule(task::signal, delay);
        if (closed) {
            discard();
        }
    }

    private void tellMissed() {
        synchronized (lock) {
            calling = Thread.currentThread();
        }
        long count = missed.getAndSet(0);
        Listener told = listener;
        try {
            if (told != null) {
                told.onMissed(count);
            }
        } catch (Throwable e) {
            String name = requireNonNull(told).getClass().getName();
            facilities.warnings().warn("missed " + name, "The listener " + name + " threw from onMissed.", e);
        }
    }
}
