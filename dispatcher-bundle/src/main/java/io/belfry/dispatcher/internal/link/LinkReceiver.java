package io.belfry.dispatcher.internal.link;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameHeader;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.dispatcher.internal.wire.WireException;
import io.belfry.runtime.internal.Facilities;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The incoming half of a link. It runs on the provider's thread, and never blocks or parses an event. */
final class LinkReceiver {
    private static final long MAX_DEADLINE_MILLIS = TimeUnit.DAYS.toMillis(1);

    /** Room for two channels to each subscription that a member may have, and for closed ones that are not yet retired. */
    private static final int MAX_CHANNELS = 1 << 20;

    private final MemberLink link;
    private final LinkHandler handler;
    private final Facilities facilities;
    private final SimpleMessageDispatcher simple;
    private final ReliableMessageDispatcher reliable;

    private final Map<Long, Inlet> inlets = new HashMap<>();
    private final Unpacker plain = new Unpacker(this::onMessage);
    private final Resequencer segments = new Resequencer(new Unpacker(this::onMessage));
    private @Nullable Inlet lastInlet;
    private long position;
    private volatile Ack ack = Ack.NOTHING;

    LinkReceiver(
            MemberLink link,
            LinkHandler handler,
            Facilities facilities,
            SimpleMessageDispatcher simple,
            ReliableMessageDispatcher reliable) {
        this.link = link;
        this.handler = handler;
        this.facilities = facilities;
        this.simple = simple;
        this.reliable = reliable;
    }

    /** What has arrived so far. Safe for any thread. */
    Ack ack() {
        return ack;
    }

    /** Handles a frame, and returns whether it showed a gap or changed one, which the sender should hear at once. */
    synchronized boolean accept(FrameHeader frame, FrameReader body) {
        if (link.isClosed()) {
            return false;
        }
        if (frame.position() < position) {
            facilities.counters().increment(Counter.FRAMES_REPEATED);
            return false;
        }
        boolean gap = frame.position() > position;
        if (gap) {
            facilities.counters().increment(Counter.FRAME_GAPS);
            plain.skipGap();
        }
        position = frame.position() + FrameHeader.charge(body.remaining());
        long heldBefore = ack.firstHeld();
        try {
            if (frame.firstSegment() == 0) {
                plain.read(body);
            } else if (!segments.accept(frame.firstSegment(), body)) {
                facilities.counters().increment(Counter.FRAMES_REPEATED);
            }
        } finally {
            ack = segments.ack(position);
        }
        return gap || ack.firstHeld() != heldBefore;
    }

    synchronized void grantAll() {
        inlets.values().forEach(Inlet::requestGrant);
    }

    synchronized void close() {
        inlets.values().forEach(Inlet::close);
        inlets.clear();
        lastInlet = null;
    }

    private void onMessage(FrameReader in) {
        try {
            switch (in.number(Integer.MAX_VALUE)) {
                case MessageTag.ENVELOPE -> onEnvelope(in, Guarantee.AT_MOST_ONCE);
                case MessageTag.RELIABLE_ENVELOPE -> onEnvelope(in, Guarantee.AT_LEAST_ONCE);
                case MessageTag.CONFIRMATION -> reliable.onConfirmation(LinkNotice.Confirmation.read(in));
                case MessageTag.CONTROL -> handler.onControl(link, in);
                case MessageTag.GRANT -> {
                    LinkNotice.Grant grant = LinkNotice.Grant.read(in);
                    link.existingOutlet(grant.channel()).ifPresent(outlet -> outlet.onGrant(grant));
                }
                case MessageTag.LOAD -> {
                    LinkNotice.Load load = LinkNotice.Load.read(in);
                    link.existingOutlet(load.channel()).ifPresent(outlet -> outlet.onLoad(load));
                }
                case MessageTag.TALLY -> {
                    LinkNotice.Tally tally = LinkNotice.Tally.read(in);
                    inlet(tally.channel()).onTally(tally);
                }
                case MessageTag.PRESSURE -> link.backpressure().onNotice(LinkNotice.Pressure.read(in));
                case MessageTag.RETIREMENT -> {
                    lastInlet = null;
                    Optional.ofNullable(inlets.remove(in.number())).ifPresent(Inlet::close);
                }
                default -> {
                    // From a later release.
                }
            }
        } catch (WireException e) {
            link.reject(e);
        }
    }

    private void onEnvelope(FrameReader in, Guarantee guarantee) {
        Priority priority = in.oneOf(MessageEnvelope.PRIORITIES);
        int size = in.number(Integer.MAX_VALUE);
        byte[] event = in.block();
        boolean confirmed = guarantee == Guarantee.AT_LEAST_ONCE;
        long deadline = confirmed
                ? facilities.platform().nanoTime()
                        + TimeUnit.MILLISECONDS.toNanos(Math.min(in.number(), MAX_DEADLINE_MILLIS))
                : 0;
        QueuedEvent queuedEvent = handler.unload(event, priority, guarantee, size, deadline);
        for (int left = in.count(); left > 0; left--) {
            Inlet inlet = inlet(in.number());
            int slots = in.number(SubscriptionBuilder.MAX_CAPACITY);
            if (confirmed) {
                long ticket = in.number();
                inlet.deliver(
                        queuedEvent,
                        slots,
                        (unused, outcome) -> reliable.send(new LinkNotice.Confirmation(ticket, outcome)));
            } else {
                inlet.accept(queuedEvent, slots);
            }
        }
    }

    private Inlet inlet(long channel) {
        if (lastInlet != null && lastInlet.channel() == channel) {
            return lastInlet;
        }
        Inlet inlet = inlets.get(channel);
        if (inlet == null) {
            if (inlets.size() >= MAX_CHANNELS) {
                throw new WireException("it opens more than " + MAX_CHANNELS + " channels");
            }
            inlet = new Inlet(simple, channel, handler.sinkOf(channel), facilities.counters());
            inlets.put(channel, inlet);
        }
        lastInlet = inlet;
        return inlet;
    }
}
