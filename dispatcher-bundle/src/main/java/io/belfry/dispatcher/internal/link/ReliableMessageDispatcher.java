package io.belfry.dispatcher.internal.link;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.PriorityMailbox;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Packer;
import io.belfry.runtime.internal.Facilities;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends what must arrive: at-least-once envelopes, by priority, and the confirmations of those that came the other
 * way. Each copy gets a ticket, which is open until its confirmation comes back. Any thread adds; the link's
 * dispatcher task encodes.
 */
final class ReliableMessageDispatcher {
    private record Ticket(RemoteOutlet outlet, int slots, AckHandle handle) {}

    private final Facilities facilities;
    private final SentCounts traffic;
    private final Runnable signal;
    private final PriorityMailbox<MessageEnvelope> mailbox = new PriorityMailbox<>();
    private final Packer packer = new Packer(this::next);
    private final ResendLog segments;

    // Both are bounded by credit, which comes back only with a confirmation.
    private final Queue<LinkNotice> notices = new ConcurrentLinkedQueue<>();
    private final SequenceTable<Ticket> tickets = new SequenceTable<>();

    ReliableMessageDispatcher(Facilities facilities, SentCounts traffic, Runnable signal) {
        this.facilities = facilities;
        this.traffic = traffic;
        this.signal = signal;
        this.segments = new ResendLog(packer, facilities.counters());
    }

    void post(MessageEnvelope envelope) {
        mailbox.add(envelope.queuedEvent().priority(), envelope);
        signal.run();
    }

    void send(LinkNotice notice) {
        notices.add(notice);
        signal.run();
    }

    void onConfirmation(LinkNotice.Confirmation confirmation) {
        close(confirmation.ticket(), Counter.HANDED_OVER, confirmation.outcome());
    }

    long messagesSent() {
        return packer.messages();
    }

    ResendLog segments() {
        return segments;
    }

    /** The priority of what can be sent now. Resent segments and confirmations count as HIGH, since other messages wait for them. */
    @Nullable
    Priority top() {
        if (segments.hasLost()) {
            return Priority.HIGH;
        }
        return segments.hasRoom() ? waiting() : null;
    }

    /** Whether the other member has acknowledged everything. Safe for any thread. */
    boolean isFlushed() {
        return waiting() == null && segments.isEmpty();
    }

    /** The member is gone: every copy, sent or not, is given back to its publisher. */
    void abandon() {
        notices.clear();
        tickets.perhapsOpen().forEach(ticket -> close(ticket, Counter.DROPPED_MEMBER_GONE, DeliveryOutcome.GONE));
        for (MessageEnvelope envelope; (envelope = poll()) != null; ) {
            for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
                unsent(envelope, to, Counter.DROPPED_UNREACHABLE, DeliveryOutcome.GONE);
            }
        }
    }

    private @Nullable Priority waiting() {
        if (!notices.isEmpty()) {
            return Priority.HIGH;
        }
        Priority top = mailbox.top();
        return top == null && packer.isMidMessage() ? Priority.NORMAL : top;
    }

    private void close(long number, Counter counter, DeliveryOutcome outcome) {
        Ticket ticket = tickets.redeem(number);
        if (ticket != null) {
            facilities.counters().increment(counter);
            ticket.outlet().confirmed(ticket.slots());
            ticket.handle().settle(outcome);
        }
    }

    private @Nullable MessageEnvelope poll() {
        MessageEnvelope envelope = mailbox.poll();
        if (envelope != null) {
            envelope.release();
        }
        return envelope;
    }

    private boolean next(FrameWriter message) {
        LinkNotice notice = notices.poll();
        if (notice != null) {
            notice.write(message);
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
        List<MessageEnvelope.Addressee> wanted = new ArrayList<>(envelope.count());
        for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
            if (requireNonNull(to.handle).isWanted()) {
                wanted.add(to);
            } else {
                unsent(envelope, to, Counter.DROPPED_EXPIRED, DeliveryOutcome.GONE);
            }
        }
        if (wanted.isEmpty()) {
            return false;
        }
        QueuedEvent queuedEvent = envelope.queuedEvent();
        try {
            envelope.writeHead(out, MessageTag.RELIABLE_ENVELOPE);
        } catch (RuntimeException | Error e) {
            out.clear();
            DeliveryOutcome outcome = new DeliveryOutcome(
                    DeliveryOutcome.Kind.UNENCODABLE, 0, envelope.complain(facilities.warnings(), e));
            wanted.forEach(to -> unsent(envelope, to, Counter.DROPPED_UNENCODABLE, outcome));
            return false;
        }
        long leftNanos = queuedEvent.deadline() - facilities.platform().nanoTime();
        out.number(Math.max(0, TimeUnit.NANOSECONDS.toMillis(leftNanos))).number(wanted.size());
        for (MessageEnvelope.Addressee to : wanted) {
            int slots = to.outlet.shape().slotsFor(queuedEvent);
            to.outlet.sentReliable();
            long ticket = tickets.issue(new Ticket(to.outlet, slots, requireNonNull(to.handle)));
            out.number(to.outlet.channel()).number(slots).number(ticket);
        }
        traffic.add(1, out.size());
        return true;
    }

    private static void unsent(
            MessageEnvelope envelope, MessageEnvelope.Addressee to, Counter reason, DeliveryOutcome outcome) {
        to.outlet.unsent(envelope.queuedEvent(), true, reason);
        requireNonNull(to.handle).settle(outcome);
    }
}
