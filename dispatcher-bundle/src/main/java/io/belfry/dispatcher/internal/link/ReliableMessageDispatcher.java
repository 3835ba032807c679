package io.belfry.dispatcher.internal.link;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Cargo;
import io.belfry.dispatcher.internal.flow.Claim;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.flow.PriorityMailbox;
import io.belfry.dispatcher.internal.wire.Packer;
import io.belfry.dispatcher.internal.wire.WireWriter;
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
    private record Ticket(RemoteOutlet outlet, int slots, Claim claim) {}

    private final Facilities facilities;
    private final Traffic traffic;
    private final Runnable signal;
    private final PriorityMailbox<MessageEnvelope> mailbox = new PriorityMailbox<>();
    private final Packer packer = new Packer(this::next);
    private final SegmentLog segments;

    // Both are bounded by credit, which comes back only with a confirmation.
    private final Queue<Notice> notices = new ConcurrentLinkedQueue<>();
    private final Tickets<Ticket> tickets = new Tickets<>();

    ReliableMessageDispatcher(Facilities facilities, Traffic traffic, Runnable signal) {
        this.facilities = facilities;
        this.traffic = traffic;
        this.signal = signal;
        this.segments = new SegmentLog(packer, facilities.counters());
    }

    void post(MessageEnvelope envelope) {
        mailbox.add(envelope.cargo().priority(), envelope);
        signal.run();
    }

    void send(Notice notice) {
        notices.add(notice);
        signal.run();
    }

    void onConfirmation(Notice.Confirmation confirmation) {
        close(confirmation.ticket(), Counter.HANDED_OVER, confirmation.outcome());
    }

    long messagesSent() {
        return packer.messages();
    }

    SegmentLog segments() {
        return segments;
    }

    /** The priority of what can be sent now. Repairs and confirmations hold others up, and so count as HIGH. */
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
        tickets.perhapsOpen().forEach(ticket -> close(ticket, Counter.DROPPED_MEMBER_GONE, Outcome.GONE));
        for (MessageEnvelope envelope; (envelope = poll()) != null; ) {
            for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
                unsent(envelope, to, Counter.DROPPED_UNREACHABLE, Outcome.GONE);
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

    private void close(long number, Counter counter, Outcome outcome) {
        Ticket ticket = tickets.redeem(number);
        if (ticket != null) {
            facilities.counters().increment(counter);
            ticket.outlet().confirmed(ticket.slots());
            ticket.claim().settle(outcome);
        }
    }

    private @Nullable MessageEnvelope poll() {
        MessageEnvelope envelope = mailbox.poll();
        if (envelope != null) {
            envelope.release();
        }
        return envelope;
    }

    private boolean next(WireWriter message) {
        Notice notice = notices.poll();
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

    private boolean write(MessageEnvelope envelope, WireWriter out) {
        List<MessageEnvelope.Addressee> wanted = new ArrayList<>(envelope.count());
        for (MessageEnvelope.Addressee to = envelope.first(); to != null; to = to.next) {
            if (requireNonNull(to.claim).isWanted()) {
                wanted.add(to);
            } else {
                unsent(envelope, to, Counter.DROPPED_EXPIRED, Outcome.GONE);
            }
        }
        if (wanted.isEmpty()) {
            return false;
        }
        Cargo cargo = envelope.cargo();
        try {
            envelope.writeHead(out, Tag.RELIABLE_ENVELOPE);
        } catch (RuntimeException | Error e) {
            out.clear();
            Outcome outcome = new Outcome(Outcome.Kind.UNENCODABLE, 0, envelope.complain(facilities.complaints(), e));
            wanted.forEach(to -> unsent(envelope, to, Counter.DROPPED_UNENCODABLE, outcome));
            return false;
        }
        long leftNanos = cargo.deadline() - facilities.platform().nanoTime();
        out.number(Math.max(0, TimeUnit.NANOSECONDS.toMillis(leftNanos))).number(wanted.size());
        for (MessageEnvelope.Addressee to : wanted) {
            int slots = to.outlet.shape().slotsFor(cargo);
            to.outlet.sentReliable();
            long ticket = tickets.issue(new Ticket(to.outlet, slots, requireNonNull(to.claim)));
            out.number(to.outlet.channel()).number(slots).number(ticket);
        }
        traffic.add(1, out.size());
        return true;
    }

    private static void unsent(
            MessageEnvelope envelope, MessageEnvelope.Addressee to, Counter reason, Outcome outcome) {
        to.outlet.unsent(envelope.cargo(), true, reason);
        requireNonNull(to.claim).settle(outcome);
    }
}
