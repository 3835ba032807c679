package io.belfry.dispatcher.internal.link;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.PriorityMailbox;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Packer;
import io.belfry.runtime.internal.Facilities;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends what is sent once: control traffic first, then at-most-once envelopes by priority. Any thread adds; the link's
 * dispatcher task encodes.
 */
final class SimpleMessageDispatcher {
    private static final int CONTROL_OVERHEAD = 64;
    private static final long MAX_CONTROL_BYTES = 8 << 20;

    private final Facilities facilities;
    private final SentCounts traffic;
    private final Runnable signal;
    private final PriorityMailbox<MessageEnvelope> mailbox = new PriorityMailbox<>();
    private final Packer packer = new Packer(this::next);

    /** Grants and tallies are made when their turn comes. A channel has at most one of each waiting. */
    private final Queue<Supplier<LinkNotice>> notices = new ConcurrentLinkedQueue<>();

    private final AtomicLong controlBytes = new AtomicLong();

    // Added to the counters once a frame, since an atomic update for each event would cost throughput.
    private long envelopes;
    private long envelopeBytes;

    SimpleMessageDispatcher(Facilities facilities, SentCounts traffic, Runnable signal) {
        this.facilities = facilities;
        this.traffic = traffic;
        this.signal = signal;
    }

    void post(MessageEnvelope envelope) {
        mailbox.add(envelope.queuedEvent().priority(), envelope);
        signal.run();
    }

    void sendGrant(Inlet inlet) {
        enqueue(inlet::grant);
    }

    void sendTally(RemoteOutlet outlet) {
        if (outlet.markTallyDue()) {
            enqueue(outlet::tally);
        }
    }

    /** Sends a notice that may be lost, and so may also be shed when too many wait. */
    void send(LinkNotice notice) {
        int charge = CONTROL_OVERHEAD + (notice instanceof LinkNotice.Control control ? control.size() : 0);
        if (controlBytes.get() >= MAX_CONTROL_BYTES) {
            facilities.counters().increment(Counter.CONTROL_SHED);
            return;
        }
        controlBytes.addAndGet(charge);
        enqueue(() -> {
            controlBytes.addAndGet(-charge);
            return notice;
        });
    }

    long messagesSent() {
        return packer.messages();
    }

    boolean hasControl() {
        return !notices.isEmpty();
    }

    /** The priority of what waits, besides control traffic. */
    @Nullable
    Priority top() {
        Priority top = mailbox.top();
        return top == null && packer.isMidMessage() ? Priority.NORMAL : top;
    }

    void fill(FrameWriter body, int maxBytes) {
        packer.fill(body, maxBytes);
        traffic.add(envelopes, envelopeBytes);
        envelopes = 0;
        envelopeBytes = 0;
    }

    /** Drops every waiting envelope. */
    void discard(Counter reason) {
        for (MessageEnvelope envelope; (envelope = poll()) != null; ) {
            unsent(envelope, reason);
            MessageEnvelope.Witness witness = envelope.witness();
            if (witness != null) {
                witness.dropped(envelope.count());
            }
        }
    }

    private void enqueue(Supplier<LinkNotice> notice) {
        notices.add(notice);
        signal.run();
    }

    private @Nullable MessageEnvelope poll() {
        MessageEnvelope envelope = mailbox.poll();
        if (envelope != null) {
            envelope.release();
        }
        return envelope;
    }

    private boolean next(FrameWriter message) {
        Supplier<LinkNotice> notice = notices.poll();
        if (notice != null) {
            notice.get().write(message);
            return true;
        }
        for (MessageEnvelope envelope; (envelope = poll()) != null; ) {
            if (write(envelope, message)) {
                return true;
            }
        }
        return false;
    }

    private boolean write(MessageEnvelope envelope, FrameWriter out) {
        MessageEnvelope.Witness witness = envelope.witness();
        try {
            envelope.writeHead(out, MessageTag.ENVELOPE);
        } catch (RuntimeException | Error e) {
            out.clear();
            String cause = envelope.complain(facilities.warnings(), e);
            unsent(envelope, Counter.DROPPED_UNENCODABLE);
            if (witness != null) {
                witness.unencodable(cause);
            }
            return false;
        }
        out.number(envelope.count());
        for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
            int slots = to.outlet.shape().slotsFor(envelope.queuedEvent());
            out.number(to.outlet.channel()).number(slots);
            to.outlet.sent(slots);
        }
        envelopes++;
        envelopeBytes += out.size();
        if (witness != null) {
            witness.encoded();
        }
        return true;
    }

    private static void unsent(MessageEnvelope envelope, Counter reason) {
        for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
            to.outlet.unsent(envelope.queuedEvent(), false, reason);
        }
    }
}
