package io.belfry.topic.state;

import static java.util.Objects.requireNonNull;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.consumer.TopicConsumer;
import java.io.IOException;
import java.util.List;

/** What consumers do with the entries that they have received. */
public final class EntryCommands {
    private EntryCommands() {}

    /** The entries of one receive, from a mark up to a position. */
    public record Span(EntryMark start, long last) {
        static final StoredForm<Span> FORM = StoredForm.fields(Span.class, EntryMark.FORM, StoredForm.LONG);

        private long trim(Topic topic) throws IOException {
            TopicConsumer consumer = topic.consumer();
            long count = 0;
            long position = start.incarnation() == topic.incarnation()
                    ? consumer.receivedFrom(start.position())
                    : TopicConsumer.NONE;
            for (; position != TopicConsumer.NONE && position <= last; position = consumer.receivedFrom(position + 1)) {
                if (requireNonNull(consumer.leaseOf(position)).receive() == start.receive()) {
                    topic.remove(position, Total.DELETED);
                    count++;
                }
            }
            return count;
        }
    }

    /** Deletes the entries whose last lease is that of their span, and answers how many of each. */
    public record Trim(String topic, List<Span> spans) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.require(topic);
            long[] counts = new long[spans.size()];
            for (int i = 0; i < counts.length; i++) {
                counts[i] = spans.get(i).trim(source);
            }
            state.changed(source);
            return counts;
        }
    }

    /** Makes a lease end {@code millis} from now. */
    public record Extend(String topic, EntryMark mark, long millis) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.require(topic);
            Lease lease = leaseOf(source, mark);
            if (millis == 0) {
                state.endLease(source, lease);
            } else {
                source.consumer().extend(lease.position(), state.now() + millis);
            }
            state.changed(source);
            return TopicResult.NOTHING;
        }
    }

    /** Ends a lease whose entry nobody has handled, so that its receive does not count towards a dead letter. It needs level 2. */
    public record Return(String topic, EntryMark mark) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.require(topic);
            source.consumer().undoLease(leaseOf(source, mark).position());
            state.changed(source);
            return TopicResult.NOTHING;
        }
    }

    /** Deletes every entry, and answers how many. */
    public record Purge(String topic) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            return new long[] {state.require(topic).purge()};
        }
    }

    private static Lease leaseOf(Topic source, EntryMark mark) {
        long position = mark.positionIn(source);
        Lease lease = source.consumer().leaseOf(position);
        if (lease == null
                || lease.receive() != mark.receive()
                || !source.consumer().isLeased(position)) {
            throw new QueueException(
                    Reason.NOT_LEASED, "That lease has ended: the entry is visible, received again or deleted.");
        }
        return lease;
    }
}
