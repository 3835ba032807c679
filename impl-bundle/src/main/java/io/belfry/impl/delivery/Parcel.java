package io.belfry.impl.delivery;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.Cargo;
import io.belfry.dispatcher.internal.wire.WireWriter;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventFormatException;
import io.belfry.model.internal.EventLimits;

/** An event on its way through queues and links. */
public record Parcel(BrokerEvent event, EventLimits limits, Priority priority, int size, long deadline)
        implements Cargo {

    public static Parcel of(BrokerEvent event, EventLimits limits, long deadline) {
        return new Parcel(event, limits, event.priority(), event.sizeEstimate(), deadline);
    }

    public boolean isReliable() {
        return event.guarantee() == Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public byte[] bytes() {
        return event.encode(limits);
    }

    @Override
    public void writeAsBlock(WireWriter out) {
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
}
