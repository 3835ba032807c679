package io.belfry.topic.state;

import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.model.internal.StoredForm;
import io.belfry.topic.segment.StoredEntry;
import java.io.IOException;
import java.util.List;

/** The commands that take the entries of an {@linkplain Outboxes outbox} to their topic, on another shard, once each. */
public final class RelayCommands {
    static final StoredForm<StoredEntry> ENTRY = new StoredForm<>(
            in -> StoredEntry.parse(TopicsState.BYTES.read(in)),
            (out, entry) -> TopicsState.BYTES.write(out, entry.bytes()));

    private RelayCommands() {}

    /**
     * Names an entry of an outbox by its sequence number. The checksum tells it from one that got the same number
     * before the outbox's shard was restored from a backup.
     */
    public record Sequence(long outbox, long position, int checksum) {
        public static final Sequence NONE = new Sequence(0, 0, 0);
        static final StoredForm<Sequence> FORM = StoredForm.fields(Sequence.class, LONG, LONG, INT);

        /** From the answer of a {@link Deliver}. */
        public static Sequence in(long[] answer) {
            return new Sequence(answer[0], answer[1], (int) answer[2]);
        }
    }

    /**
     * Appends as many entries as the topic has room for, if {@code expected} is the last that it has from that shard.
     * It answers the last that it then has.
     *
     * @param first the sequence number of the first entry
     */
    public record Deliver(
            String topic, String source, Sequence expected, long outbox, long first, List<StoredEntry> entries)
            implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic target = state.require(topic).requireHeld();
            Sequence last = target.relayed.getOrDefault(source, Sequence.NONE);
            if (last.equals(expected)) {
                for (int i = 0;
                        i < entries.size() && !target.refuses(entries.get(i).storedSize());
                        i++) {
                    target.append(entries.get(i), state.now());
                    last = new Sequence(outbox, first + i, entries.get(i).checksum());
                    target.relayed.put(source, last);
                }
                state.useShards();
                state.changed(target);
            }
            return new long[] {last.outbox(), last.position(), last.checksum()};
        }
    }

    /** Removes an outbox's entries up to a position, since their topic has them. */
    public record Delivered(String topic, long outbox, long last) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            state.outboxes().release(topic, outbox, last);
            return TopicResult.NOTHING;
        }
    }
}
