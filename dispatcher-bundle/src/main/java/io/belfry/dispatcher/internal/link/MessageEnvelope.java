package io.belfry.dispatcher.internal.link;

import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.runtime.internal.RateLimitedLog;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One event for one member, with the list of its subscribers there. The publisher's thread fills it, and once it is
 * {@link #post posted} it belongs to the link's dispatcher.
 */
public final class MessageEnvelope {
    static final List<Priority> PRIORITIES = List.of(Priority.HIGH, Priority.NORMAL, Priority.LOW);

    /** Hears how an at-most-once envelope left the mailbox. Called once, on a dispatcher's thread. */
    public interface Witness {
        void encoded();

        void dropped(int copies);

        void unencodable(String cause);
    }

    /** One subscriber, linked to the next: most envelopes have just one. */
    static final class Addressee {
        final RemoteOutlet outlet;
        final @Nullable AckHandle handle;
        final @Nullable Addressee next;

        private Addressee(RemoteOutlet outlet, @Nullable AckHandle handle, @Nullable Addressee next) {
            this.outlet = outlet;
            this.handle = handle;
            this.next = next;
        }
    }

    private final QueuedEvent queuedEvent;
    private Addressee first;
    private int count = 1;
    private @Nullable Witness witness;
    private boolean alone;

    /** Starts with one subscriber, whose credit is taken. With a handle, this is an at-least-once envelope. */
    public MessageEnvelope(QueuedEvent queuedEvent, RemoteOutlet outlet, @Nullable AckHandle handle) {
        this.queuedEvent = queuedEvent;
        this.first = new Addressee(outlet, handle, null);
    }

    /** Adds a subscriber, whose credit is taken, if it is on this envelope's member. */
    public boolean add(RemoteOutlet outlet, @Nullable AckHandle handle) {
        if (!outlet.link().equals(first.outlet.link())) {
            return false;
        }
        first = new Addressee(outlet, handle, first);
        count++;
        return true;
    }

    /**
     * Puts it in the member's mailbox.
     *
     * @param alone whether it is known to be the event's only envelope
     */
    public void post(@Nullable Witness witness, boolean alone) {
        this.alone = alone;
        this.witness = witness;
        queuedEvent.hold();
        for (Addressee to = first; to != null; to = to.next) {
            to.outlet.posted();
        }
        first.outlet.link().post(this, first.handle != null);
    }

    /** It has left the mailbox. */
    void release() {
        queuedEvent.release();
    }

    QueuedEvent queuedEvent() {
        return queuedEvent;
    }

    Addressee first() {
        return first;
    }

    int count() {
        return count;
    }

    @Nullable
    Witness witness() {
        return witness;
    }

    /** Writes what comes before the list of subscribers. It throws as {@link QueuedEvent#bytes} does. */
    void writeHead(FrameWriter out, int tag) {
        out.number(tag).number(PRIORITIES.indexOf(queuedEvent.priority())).number(queuedEvent.size());
        if (alone) {
            queuedEvent.writeAsBlock(out);
        } else {
            out.block(queuedEvent.bytes());
        }
    }

    /** Logs why the event cannot be encoded, and returns the cause in words. */
    String complain(RateLimitedLog warnings, Throwable failure) {
        String cause = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        warnings.warn("encoding " + queuedEvent, "An event was not sent: " + cause);
        return cause;
    }
}
