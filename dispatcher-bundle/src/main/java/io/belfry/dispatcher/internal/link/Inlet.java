package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.runtime.internal.Counters;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The receiving end of a channel: it notices lost at-most-once copies, and gives credit back. */
final class Inlet implements CopySource {
    private final SimpleMessageDispatcher dispatcher;
    private final long channel;
    private final @Nullable Sink sink;
    private final Counters counters;
    private final int grantStep;

    private final AtomicLong doneEvents = new AtomicLong();
    private final AtomicLong doneSlots = new AtomicLong();
    private final AtomicBoolean grantDue = new AtomicBoolean();
    private volatile long grantAt;
    private volatile boolean emptied;

    /** Whether the sender has asked for its credit since the queue was last empty. */
    private volatile boolean awaited;

    // Written under the link's receiving lock.
    private final Map<Counter, Long> dropped = new EnumMap<>(Counter.class);
    private final AtomicLong seenEvents = new AtomicLong();
    private long seenSlots;
    private volatile long droppedTotal;
    private volatile boolean slow;

    Inlet(SimpleMessageDispatcher dispatcher, long channel, @Nullable Sink sink, Counters counters) {
        this.dispatcher = dispatcher;
        this.channel = channel;
        this.sink = sink;
        this.counters = counters;
        this.grantStep = sink == null ? 1 : Math.max(1, sink.shape().capacity() / 4);
        this.grantAt = grantStep;
    }

    long channel() {
        return channel;
    }

    void accept(QueuedEvent queuedEvent, int slots) {
        seenEvents.lazySet(seenEvents.get() + 1);
        seenSlots += slots;
        deliver(queuedEvent, slots, this);
    }

    /** Hands a copy to the subscription, or ends it if that had closed before the channel was first used. */
    void deliver(QueuedEvent queuedEvent, int slots, CopySource origin) {
        counters.increment(Counter.INCOMING);
        if (sink == null) {
            counters.increment(Counter.DROPPED_CLOSED);
            origin.settle(slots, DeliveryOutcome.GONE);
        } else {
            sink.accept(queuedEvent, slots, origin);
        }
    }

    @Override
    public void settle(int slots, DeliveryOutcome outcome) {
        done(1, slots);
    }

    void onTally(LinkNotice.Tally tally) {
        long lost = tally.events() - seenEvents.get();
        if (lost > 0) {
            long slots = Math.max(0, tally.slots() - seenSlots);
            seenEvents.set(tally.events());
            seenSlots += slots;
            counters.add(Counter.INCOMING, lost);
            counters.add(Counter.DROPPED_LOST, lost);
            missed(Counter.DROPPED_LOST, lost);
            done(lost, slots);
        }
        long total = 0;
        for (Map.Entry<Counter, Long> drops : tally.dropped().entrySet()) {
            Long before = dropped.put(drops.getKey(), drops.getValue());
            missed(drops.getKey(), drops.getValue() - (before == null ? 0 : before));
            total += drops.getValue();
        }
        droppedTotal = total;
        markSlow(tally.slow());
        awaited = true;
        requestGrant();
    }

    /** The channel has ended. */
    void close() {
        markSlow(false);
    }

    LinkNotice.Grant grant() {
        grantDue.set(false);
        boolean wasEmpty = emptied;
        emptied = false;
        long events = doneEvents.get();
        long slots = doneSlots.get();
        grantAt = slots + grantStep;
        if (doneSlots.get() >= grantAt) {
            requestGrant();
        }
        return new LinkNotice.Grant(channel, events, slots, wasEmpty, slow, droppedTotal);
    }

    /** Slots first, so that a grant that accounts for every event has also returned all of their credit. */
    private void done(long events, long slots) {
        boolean stepReached = doneSlots.addAndGet(slots) >= grantAt;
        boolean empty = doneEvents.addAndGet(events) == seenEvents.get();
        if (empty && slow) {
            emptied = true;
        }
        if (stepReached || (empty && (awaited || slow || (sink != null && sink.isLoadWatched())))) {
            awaited = awaited && !empty;
            requestGrant();
        }
    }

    private void missed(Counter reason, long count) {
        if (sink != null && count > 0) {
            sink.missed(reason, count);
        }
    }

    private void markSlow(boolean marked) {
        if (sink != null && marked != slow) {
            sink.markSlow(marked);
        }
        slow = marked;
    }

    void requestGrant() {
        if (!grantDue.get() && grantDue.compareAndSet(false, true)) {
            dispatcher.sendGrant(this);
        }
    }
}
