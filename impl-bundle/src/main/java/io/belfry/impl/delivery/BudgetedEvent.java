package io.belfry.impl.delivery;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.EventLimits;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** An event on its way through queues and links. However many hold it, the memory budget counts it once. */
public final class BudgetedEvent implements QueuedEvent {
    /** The bytes charged to the memory budget for each queue entry. */
    static final int COPY_BYTES = 48;

    private static final AtomicIntegerFieldUpdater<BudgetedEvent> HOLDERS =
            AtomicIntegerFieldUpdater.newUpdater(BudgetedEvent.class, "holders");
    private static final AtomicIntegerFieldUpdater<BudgetedEvent> ENCODED_BYTES =
            AtomicIntegerFieldUpdater.newUpdater(BudgetedEvent.class, "encodedBytes");

    private final BrokerEvent event;
    private final EventLimits limits;
    private final MemoryBudget memory;
    private final int size;
    private final long deadline;
    private volatile int holders;

    /** The bytes charged to the memory budget for the event's cached encoding. */
    private volatile int encodedBytes;

    public BudgetedEvent(BrokerEvent event, EventLimits limits, MemoryBudget memory, long deadline) {
        this.event = event;
        this.limits = limits;
        this.memory = memory;
        this.size = event.sizeEstimate();
        this.deadline = deadline;
    }

    public BrokerEvent event() {
        return event;
    }

    public boolean isReliable() {
        return event.guarantee() == Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public Priority priority() {
        return event.priority();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void hold() {
        memory.take(HOLDERS.getAndIncrement(this) == 0 ? COPY_BYTES + weight() : COPY_BYTES);
    }

    @Override
    public void release() {
        long bytes = COPY_BYTES;
        if (HOLDERS.decrementAndGet(this) == 0) {
            bytes += weight() + (encodedBytes == 0 ? 0 : ENCODED_BYTES.getAndSet(this, 0));
        }
        memory.release(bytes);
    }

    @Override
    public boolean fits() {
        return memory.hasRoomFor(weight()) || holders > 0;
    }

    @Override
    public byte[] bytes() {
        byte[] bytes = event.encode(limits);
        if (event.receivedBytes() == 0) {
            hold();
            int taken = BrokerEvent.sizeOfEncoding(bytes.length);
            if (ENCODED_BYTES.compareAndSet(this, 0, taken)) {
                memory.take(taken);
            }
            release();
        }
        return bytes;
    }

    @Override
    public void writeAsBlock(FrameWriter out) {
        event.lend(limits, (bytes, length) -> out.number(length).raw(bytes, 0, length));
    }

    /** The event's type, and nothing of its content. */
    @Override
    public String toString() {
        try {
            return event.eventType();
        } catch (EventFormatException e) {
            return "an unreadable event";
        }
    }

    /** A received event keeps its bytes, and what a filter or a listener has read from them. */
    long weight() {
        return (long) size + BrokerEvent.sizeOfEncoding(event.receivedBytes());
    }
}
