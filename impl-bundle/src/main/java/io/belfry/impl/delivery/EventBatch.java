package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.runtime.internal.Facilities;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Events from one thread that several inboxes read in place. The batch stands in each inbox as one entry, so its credit, memory and
 * queueing are paid once for all of its events. Its thread adds to it until somebody seals it: a listener that reaches it, at the latest. So no event
 * waits for a batch to fill.
 */
final class EventBatch {
    /** A listener that blocks within a batch keeps all of its events in memory. */
    static final int MAX_BYTES = 64 << 10;

    private static final CopySource EARLIER_COPY = (slots, outcome) -> {};

    private final Thread publisher = Thread.currentThread();
    private final Facilities facilities;
    private final Subscription[] audience;
    private final QueueShape shape;
    private final BudgetedEvent[] events;

    /** How many events it has; negated once it is sealed. */
    private final AtomicInteger count = new AtomicInteger(1);

    private final AtomicInteger unfinishedReaders;

    // For the publisher's thread.
    private int freeSlots;
    private int freeBytes;

    // Set by the sealing.
    private int size;
    private int usedSlots;
    private long bytes;

    /** Each of the audience has given it so many slots, and has counted the first event as held. */
    EventBatch(Facilities facilities, Subscription[] audience, int slots, BudgetedEvent first) {
        this.facilities = facilities;
        this.audience = audience;
        shape = audience[0].shape();
        events = new BudgetedEvent[slots];
        events[0] = first;
        freeSlots = slots - shape.slotsFor(first);
        freeBytes = MAX_BYTES - first.size();
        unfinishedReaders = new AtomicInteger(audience.length);
    }

    boolean isOfThisThread() {
        return publisher.equals(Thread.currentThread());
    }

    boolean isSealed() {
        return count.get() < 0;
    }

    /** Returns false if it is sealed, full or for others. For the publisher's thread. */
    boolean tryAdd(BudgetedEvent event, Subscription[] wanted) {
        int place = count.get();
        freeSlots -= shape.slotsFor(event);
        freeBytes -= event.size();
        if (place < 0 || freeSlots < 0 || freeBytes < 0 || !Arrays.equals(audience, wanted)) {
            return false;
        }
        events[place] = event;
        return count.compareAndSet(place, place + 1);
    }

    /** Ends the adding, books its events, and gives back the slots that they do not need. Safe for any thread. */
    synchronized void seal() {
        if (size > 0) {
            return;
        }
        size = count.getAndUpdate(open -> -open);
        long later = 0;
        for (int i = 0; i < size; i++) {
            usedSlots += shape.slotsFor(events[i]);
            bytes += events[i].weight() + BudgetedEvent.COPY_BYTES;
            later += i == 0 ? 0 : SubscriptionAccount.pack(events[i]);
        }
        bytes += (long) BudgetedEvent.COPY_BYTES * (audience.length + events.length / 8);
        facilities.memory().take(bytes);
        facilities.counters().add(Counter.CHOSEN, (long) size * audience.length);
        for (Subscription subscription : audience) {
            subscription.onBatchSealed(later, events.length - usedSlots);
        }
    }

    /** The entry that stands for it in a subscription's inbox. */
    Delivery entryFor(Subscription subscription) {
        return new Delivery(subscription, events[0], events.length, new Reader(subscription));
    }

    /** Whether a copy comes from a batch, and so is not charged by itself. */
    @SuppressWarnings("ReferenceEquality") // It is a marker.
    static boolean paysFor(Delivery copy) {
        return copy.origin() == EARLIER_COPY || copy.origin() instanceof Reader;
    }

    /** One subscription's place in the batch, and the source of its last copy, whose end gives the credit of all back. */
    final class Reader implements CopySource {
        private final Subscription subscription;

        // Guarded by the inbox's lock.
        private int next;

        private Reader(Subscription subscription) {
            this.subscription = subscription;
        }

        Delivery next() {
            if (next == 0) {
                seal();
            }
            BudgetedEvent event = events[next++];
            return new Delivery(subscription, event, 0, hasNext() ? EARLIER_COPY : this);
        }

        boolean hasNext() {
            return next < size;
        }

        @Override
        public void settle(int slots, DeliveryOutcome outcome) {
            if (unfinishedReaders.decrementAndGet() == 0) {
                facilities.memory().release(bytes);
            }
            subscription.outlet().release(usedSlots);
        }
    }
}
