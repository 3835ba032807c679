package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.consumer.Lease;
import java.io.IOException;
import java.util.List;

/** What readers do with the entries that they have received. */
public final class EntryCommands {
    private EntryCommands() {}

    /** The entries of one receive, from a mark up to a position. */
    public record Span(EntryMark start, long last) {
        static final StoredForm<Span> FORM = StoredForm.fields(Span.class, EntryMark.FORM, StoredForm.LONG);

        private long trim(TopicConsumer consumer) throws IOException {
            Backlog backlog = consumer.backlog();
            long count = 0;
            long position = start.incarnation() == consumer.incarnation()
                    ? backlog.receivedFrom(start.position())
                    : Backlog.NONE;
            for (; position != Backlog.NONE && position <= last; position = backlog.receivedFrom(position + 1)) {
                if (backlog.mayDelete(position, start.receive())) {
                    consumer.remove(position, Total.DELETED);
                    count++;
                }
            }
            return count;
        }
    }

    /** Deletes the entries whose last lease is that of their span, and answers how many of each. */
    public record Trim(String consumer, List<Span> spans) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer source = state.requireConsumer(consumer);
            long[] counts = new long[spans.size()];
            for (int i = 0; i < counts.length; i++) {
                counts[i] = spans.get(i).trim(source);
            }
            state.changed(source.topic());
            return counts;
        }
    }

    /** Makes a lease end {@code millis} from now. */
    public record Extend(String consumer, EntryMark mark, long millis) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer source = state.requireConsumer(consumer);
            Lease lease = leaseOf(source, mark);
            if (millis == 0) {
                state.endLease(source, lease);
            } else {
                source.backlog().extend(lease.position(), state.now() + millis);
            }
            state.changed(source.topic());
            return TopicResult.NOTHING;
        }
    }

    /** Ends a lease whose entry nobody has handled, so that its receive does not count towards a dead letter. It needs level 2. */
    public record Return(String consumer, EntryMark mark) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer source = state.requireConsumer(consumer);
            source.backlog().undoLease(leaseOf(source, mark).position());
            state.changed(source.topic());
            return TopicResult.NOTHING;
        }
    }

    /** Deletes every entry, and answers how many. */
    public record Purge(String consumer) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer purged = state.requireConsumer(consumer);
            purged.topic().requireHeld();
            return new long[] {purged.purge()};
        }
    }

    private static Lease leaseOf(TopicConsumer source, EntryMark mark) {
        long position = mark.positionIn(source.incarnation());
        Lease lease = source.backlog().leaseOf(position);
        if (lease == null
                || lease.receive() != mark.receive()
                || !source.backlog().isLeased(position)) {
            throw new QueueException(
                    Reason.NOT_LEASED, "That lease has ended: the entry is visible, received again or deleted.");
        }
        return lease;
    }
}
