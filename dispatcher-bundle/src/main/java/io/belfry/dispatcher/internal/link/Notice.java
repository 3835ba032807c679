package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.wire.WireReader;
import io.belfry.dispatcher.internal.wire.WireWriter;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.List;
import java.util.Map;

/** What the two ends of a channel tell each other. A channel leads from one member to one subscription on another. */
sealed interface Notice {
    void write(WireWriter out);

    /**
     * The sender's totals of at-most-once copies. It travels in order with them, so whatever the receiver has not
     * seen by then was lost.
     */
    record Tally(long channel, long events, long slots, boolean slow, Map<Counter, Long> dropped) implements Notice {
        static Tally read(WireReader in) {
            return new Tally(in.number(), in.number(), in.number(), in.flag(), in.counts());
        }

        @Override
        public void write(WireWriter out) {
            out.number(Tag.TALLY).number(channel).number(events).number(slots);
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
    record Grant(long channel, long events, long slots, boolean emptied, boolean slow, long dropped) implements Notice {
        static Grant read(WireReader in) {
            return new Grant(in.number(), in.number(), in.number(), in.flag(), in.flag(), in.number());
        }

        @Override
        public void write(WireWriter out) {
            out.number(Tag.GRANT).number(channel).number(events).number(slots);
            out.flag(emptied).flag(slow).number(dropped);
        }
    }

    /** A subscription's whole backlog, from every publisher. */
    record Load(long channel, long backlog) implements Notice {
        static Load read(WireReader in) {
            return new Load(in.number(), in.number());
        }

        @Override
        public void write(WireWriter out) {
            out.number(Tag.LOAD).number(channel).number(backlog);
        }
    }

    /** The {@linkplain MemoryBudget#share share} of its room that each subscription on the sending member can fill. */
    record Pressure(int share) implements Notice {
        static Pressure read(WireReader in) {
            return new Pressure(in.number(MemoryBudget.WHOLE));
        }

        @Override
        public void write(WireWriter out) {
            out.number(Tag.PRESSURE).number(share);
        }
    }

    /** How an at-least-once copy ended. */
    record Confirmation(long ticket, Outcome outcome) implements Notice {
        private static final int MAX_DETAIL = 500;
        private static final List<Outcome.Kind> KINDS = List.of(
                Outcome.Kind.HEARD,
                Outcome.Kind.GONE,
                Outcome.Kind.FAILED,
                Outcome.Kind.UNENCODABLE,
                Outcome.Kind.UNKNOWN);

        static Confirmation read(WireReader in) {
            return new Confirmation(in.number(), new Outcome(in.oneOf(KINDS), in.number(Integer.MAX_VALUE), in.text()));
        }

        @Override
        public void write(WireWriter out) {
            String detail = outcome.detail();
            out.number(Tag.CONFIRMATION).number(ticket).number(KINDS.indexOf(outcome.kind()));
            out.number(outcome.instances()).text(detail.substring(0, Math.min(detail.length(), MAX_DETAIL)));
        }
    }

    /** The sender will not use this channel again. */
    record Retirement(long channel) implements Notice {
        @Override
        public void write(WireWriter out) {
            out.number(Tag.RETIREMENT).number(channel);
        }
    }

    /** A message of the broker's own, such as a change to the registry. */
    final class Control implements Notice {
        private final byte[] message;

        Control(byte[] message) {
            this.message = message;
        }

        int size() {
            return message.length;
        }

        @Override
        public void write(WireWriter out) {
            out.number(Tag.CONTROL).raw(message, 0, message.length);
        }
    }
}
