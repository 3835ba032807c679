package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.List;
import java.util.Map;

/** What the two ends of a channel tell each other. A channel leads from one member to one subscription on another. */
sealed interface LinkNotice {
    void write(FrameWriter out);

    /**
     * The sender's totals of at-most-once copies. It travels in order with them, so whatever the receiver has not
     * seen by then was lost.
     */
    record Tally(long channel, long events, long slots, boolean slow, Map<Counter, Long> dropped)
            implements LinkNotice {
        static Tally read(FrameReader in) {
            return new Tally(in.number(), in.number(), in.number(), in.flag(), in.counts());
        }

        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.TALLY).number(channel).number(events).number(slots);
            out.flag(slow).counts(dropped);
        }
    }

    /**
     * The receiver's totals of at-most-once copies that it is done with, which gives their credit back.
     *
     * @param emptied whether none of them was queued at some time since the last grant
     * @param slow the slow mark as the receiver last heard it
     * @param dropped how many of the sender's own drops the receiver has heard of
     */
    record Grant(long channel, long events, long slots, boolean emptied, boolean slow, long dropped)
            implements LinkNotice {
        static Grant read(FrameReader in) {
            return new Grant(in.number(), in.number(), in.number(), in.flag(), in.flag(), in.number());
        }

        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.GRANT).number(channel).number(events).number(slots);
            out.flag(emptied).flag(slow).number(dropped);
        }
    }

    /** A subscription's whole backlog, from every publisher. */
    record Load(long channel, long backlog) implements LinkNotice {
        static Load read(FrameReader in) {
            return new Load(in.number(), in.number());
        }

        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.LOAD).number(channel).number(backlog);
        }
    }

    /** The {@linkplain MemoryBudget#share share} of its room that each subscription on the sending member can fill. */
    record Pressure(int share) implements LinkNotice {
        static Pressure read(FrameReader in) {
            return new Pressure(in.number(MemoryBudget.WHOLE));
        }

        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.PRESSURE).number(share);
        }
    }

    /** How an at-least-once copy ended. */
    record Confirmation(long ticket, DeliveryOutcome outcome) implements LinkNotice {
        private static final int MAX_DETAIL = 500;
        private static final List<DeliveryOutcome.Kind> KINDS = List.of(
                DeliveryOutcome.Kind.HEARD,
                DeliveryOutcome.Kind.GONE,
                DeliveryOutcome.Kind.FAILED,
                DeliveryOutcome.Kind.UNENCODABLE,
                DeliveryOutcome.Kind.UNKNOWN);

        static Confirmation read(FrameReader in) {
            return new Confirmation(
                    in.number(), new DeliveryOutcome(in.oneOf(KINDS), in.number(Integer.MAX_VALUE), in.text()));
        }

        @Override
        public void write(FrameWriter out) {
            String detail = outcome.detail();
            out.number(MessageTag.CONFIRMATION).number(ticket).number(KINDS.indexOf(outcome.kind()));
            out.number(outcome.instances()).text(detail.substring(0, Math.min(detail.length(), MAX_DETAIL)));
        }
    }

    /** The sender will not use this channel again. */
    record Retirement(long channel) implements LinkNotice {
        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.RETIREMENT).number(channel);
        }
    }

    /** A message of the broker's own, such as a change to the registry. */
    final class Control implements LinkNotice {
        private final byte[] message;

        Control(byte[] message) {
            this.message = message;
        }

        int size() {
            return message.length;
        }

        @Override
        public void write(FrameWriter out) {
            out.number(MessageTag.CONTROL).raw(message, 0, message.length);
        }
    }
}
