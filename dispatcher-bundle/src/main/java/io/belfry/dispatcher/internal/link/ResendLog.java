package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Packer;
import io.belfry.runtime.internal.Counters;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the at-least-once messages into numbered segments, and keeps each until it is acknowledged. It needs no timer:
 * a link keeps order, so a segment is lost once the other end has come past its frame without it. For the link's
 * dispatcher task.
 */
final class ResendLog {
    /** Small enough for any provider's frame, so that a segment can be sent again after a swap. */
    private static final int SEGMENT_BYTES = 3900;

    static final int MAX_SEGMENTS = 512;

    private static final int LENGTH_BYTES = 2;

    private static final class Segment {
        final long number;
        final byte[] bytes;

        /** The position of the frame that last carried it. */
        long sentAt;

        Segment(long number, byte[] bytes) {
            this.number = number;
            this.bytes = bytes;
        }
    }

    private final Packer packer;
    private final Counters counters;
    private final FrameWriter scratch = new FrameWriter();
    private final Deque<Segment> unacknowledged = new ArrayDeque<>();

    /** A run of consecutive segments to send again. */
    private final Deque<Segment> lost = new ArrayDeque<>();

    private long lastNumber;
    private volatile boolean empty = true;

    ResendLog(Packer packer, Counters counters) {
        this.packer = packer;
        this.counters = counters;
    }

    void onAck(Ack ack) {
        forgetBefore(ack.nextSegment(), unacknowledged);
        forgetBefore(ack.nextSegment(), lost);
        empty = unacknowledged.isEmpty();
        if (lost.isEmpty()) {
            for (Segment segment : unacknowledged) {
                if (segment.sentAt >= ack.position() || segment.number == ack.firstHeld()) {
                    break;
                }
                lost.add(segment);
            }
        }
    }

    /** After an outage most of what is unacknowledged is lost; sending it all spares a round trip for each gap. */
    void resendAll() {
        lost.clear();
        lost.addAll(unacknowledged);
    }

    boolean hasLost() {
        return !lost.isEmpty();
    }

    boolean hasRoom() {
        return unacknowledged.size() < MAX_SEGMENTS;
    }

    /** Safe for any thread. */
    boolean isEmpty() {
        return empty;
    }

    /** Fills the body of the frame at a position with consecutive segments, and returns the first one's number. */
    long fill(FrameWriter body, int maxBytes, long position) {
        boolean repairing = hasLost();
        long first = repairing ? lost.element().number : lastNumber + 1;
        if (repairing) {
            counters.increment(Counter.FRAMES_RESENT);
        }
        while (body.size() + LENGTH_BYTES + SEGMENT_BYTES <= maxBytes) {
            Segment segment = repairing ? lost.poll() : cut();
            if (segment == null) {
                break;
            }
            segment.sentAt = position;
            body.block(segment.bytes);
        }
        return first;
    }

    private @Nullable Segment cut() {
        if (!hasRoom()) {
            return null;
        }
        packer.fill(scratch.clear(), SEGMENT_BYTES);
        if (scratch.size() == 0) {
            return null;
        }
        Segment segment = new Segment(++lastNumber, scratch.toByteArray());
        unacknowledged.add(segment);
        empty = false;
        return segment;
    }

    private static void forgetBefore(long number, Deque<Segment> segments) {
        while (!segments.isEmpty() && segments.element().number < number) {
            segments.remove();
        }
    }
}
