package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.consumer.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Leases the oldest visible entries. The answer only names them; the caller reads their bodies from its own replica's segments.
 *
 * @param visibilityMillis negative for the consumer's own
 */
public record Receive(String consumer, int max, EntryMark start, long visibilityMillis) implements TopicCommand {
    /** A call stops before an entry that would take it beyond this. */
    public static final int MAX_BYTES = 4 << 20;

    private static final int MAX_RECEIVED_OF_ONE = 120_000;
    private static final int MAX_RECEIVED = 240_000;
    private static final int MAX_FRAGMENTS = 256;
    private static final int NUMBERS_PER_RUN = 4;

    /** One entry of an answer. */
    public record Leased(EntryMark mark, int receives, long firstWallMillis) {
        public static final StoredForm<Leased> FORM =
                StoredForm.fields(Leased.class, EntryMark.FORM, StoredForm.INT, StoredForm.LONG);
    }

    /** Reads the answer: the incarnation, the receive, and runs of a position, a count, the receives and the first's time. */
    public static List<Leased> leasedIn(long[] answer) {
        List<Leased> all = new ArrayList<>();
        for (int at = 2; at + NUMBERS_PER_RUN <= answer.length; at += NUMBERS_PER_RUN) {
            for (long position = answer[at]; position < answer[at] + answer[at + 1]; position++) {
                all.add(new Leased(
                        new EntryMark(answer[0], position, answer[1]), (int) answer[at + 2], answer[at + 3]));
            }
        }
        return all;
    }

    /** Whether it ran out of steps among the keys that are held, so that the next would get further. One more number says so. */
    public static boolean isUnfinished(long[] answer) {
        return answer.length == 3;
    }

    @Override
    public long[] apply(TopicsState state) throws IOException {
        TopicConsumer source = state.requireConsumer(consumer);
        source.topic().requireHeld();
        if (source.settings().isPushed()) {
            throw new QueueException(
                    Reason.INVALID,
                    (source.isDefault() ? "The topic " : "The consumer ") + consumer
                            + " is pushed to an endpoint, and so cannot be listed. Clear its "
                            + TopicAttributes.PUSH_ENDPOINT + " first.");
        }
        long from = start.positionIn(source.incarnation());
        if (from > 0 && source.topic().log().isKeyed()) {
            throw new QueueException(
                    Reason.INVALID,
                    "The topic " + source.topic().name()
                            + " has had keys, whose order a start marker would break. List from the oldest.");
        }
        long receive = source.nextReceive();
        int room = from > 0 && !source.isFiltered() && source.backlog().hasFragments(MAX_FRAGMENTS)
                ? 0
                : room(state, source);
        List<Lease> leases;
        try (Backlog.Walk walk = source.backlog().walk(receive, from)) {
            leases = lease(state, source, walk, receive, room);
        }

        state.changed(source.topic());
        if (leases.isEmpty() && room <= 0 && source.backlog().canLease(from)) {
            throw new QueueException(
                    Reason.LIMIT,
                    "Too many entries have been received and not deleted: at most " + MAX_RECEIVED_OF_ONE
                            + " of one consumer, and " + MAX_RECEIVED + " of all; or start markers have left "
                            + MAX_FRAGMENTS + " gaps. Delete some, or list from the oldest.");
        }
        return answer(source, receive, leases);
    }

    private List<Lease> lease(TopicsState state, TopicConsumer source, Backlog.Walk walk, long receive, int room)
            throws IOException {
        long millis = visibilityMillis < 0 ? source.settings().visibilityMillis() : visibilityMillis;
        List<Lease> leases = new ArrayList<>();
        long bytes = 0;
        int fresh = 0;
        while (leases.size() < max) {
            long position = walk.next(fresh < room);
            if (position == Backlog.NONE) {
                break;
            }
            Lease last = source.backlog().leaseOf(position);
            if (last != null && state.retire(source, last)) {
                continue;
            }
            bytes += last == null ? source.topic().log().storedSize(position) : last.storedSize();
            if (bytes > MAX_BYTES && !leases.isEmpty()) {
                break;
            }
            fresh += last == null ? 1 : 0;
            leases.add(source.backlog().lease(position, receive, state.clock().wall(), state.now(), millis));
        }
        return leases;
    }

    /** How many more entries may be received for the first time. Each takes heap until it is deleted. */
    private static int room(TopicsState state, TopicConsumer source) {

        return Math.min(
                MAX_RECEIVED_OF_ONE - source.backlog().received(),
                MAX_RECEIVED - state.indexes().received());
    }

    private static long[] answer(TopicConsumer source, long receive, List<Lease> leases) {
        LongStream.Builder numbers =
                LongStream.builder().add(source.incarnation()).add(receive);
        int at = 0;
        while (at < leases.size()) {
            Lease first = leases.get(at);
            int count = 1;
            while (at + count < leases.size() && follows(first, count, leases.get(at + count))) {
                count++;
            }
            numbers.add(first.position()).add(count).add(first.receives()).add(first.firstWallMillis());
            at += count;
        }
        if (leases.isEmpty()
                && source.topic().log().isKeyed()
                && source.backlog().canLease(0)) {
            numbers.add(1);
        }
        return numbers.build().toArray();
    }

    private static boolean follows(Lease first, int distance, Lease other) {
        return other.position() == first.position() + distance
                && other.receives() == first.receives()
                && other.firstWallMillis() == first.firstWallMillis();
    }
}
