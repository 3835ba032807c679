package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.consumer.Lease;
import io.belfry.topic.consumer.TopicConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Leases the oldest visible entries. The answer only names them; the caller reads their bodies from its own replica's segments.
 *
 * @param visibilityMillis negative for the topic's own
 */
public record Receive(String topic, int max, EntryMark start, long visibilityMillis) implements TopicCommand {
    /** A call stops before an entry that would take it beyond this. */
    public static final int MAX_BYTES = 4 << 20;

    private static final int MAX_RECEIVED_OF_ONE = 120_000;
    private static final int MAX_RECEIVED = 240_000;
    private static final int MAX_FRAGMENTS = 256;
    private static final int NUMBERS_PER_RUN = 4;

    /** One entry of an answer. */
    public record Leased(EntryMark mark, int receives, long firstWallMillis) {}

    /** Reads the answer: the incarnation, the receive, and runs of a position, a count, the receives and the first's time. */
    public static List<Leased> leasedIn(long[] answer) {
        List<Leased> all = new ArrayList<>();
        for (int at = 2; at < answer.length; at += NUMBERS_PER_RUN) {
            for (long position = answer[at]; position < answer[at] + answer[at + 1]; position++) {
                all.add(new Leased(
                        new EntryMark(answer[0], position, answer[1]), (int) answer[at + 2], answer[at + 3]));
            }
        }
        return all;
    }

    @Override
    public long[] apply(TopicsState state) throws IOException {
        Topic source = state.require(topic);
        if (source.settings().isPushed()) {
            throw new QueueException(
                    Reason.INVALID,
                    "The topic " + topic + " is pushed to an endpoint, and so has no consumers. Clear its "
                            + TopicAttributes.PUSH_ENDPOINT + " first.");
        }
        long receive = source.nextReceive();
        List<Lease> leases = lease(state, source, receive);
        state.changed(source);
        if (leases.isEmpty() && source.consumer().visibleFrom(start.positionIn(source)) != TopicConsumer.NONE) {
            throw new QueueException(
                    Reason.LIMIT,
                    "Too many entries have been received and not deleted: at most " + MAX_RECEIVED_OF_ONE
                            + " of one topic, and " + MAX_RECEIVED + " of all; or start markers have left "
                            + MAX_FRAGMENTS + " gaps. Delete some, or list from the oldest.");
        }
        return answer(source, receive, leases);
    }

    private List<Lease> lease(TopicsState state, Topic source, long receive) throws IOException {
        TopicConsumer consumer = source.consumer();
        long millis = visibilityMillis < 0 ? source.settings().visibilityMillis() : visibilityMillis;
        long from = start.positionIn(source);
        int room = consumer.fragments() >= MAX_FRAGMENTS && from > 0 ? 0 : room(state, consumer);
        List<Lease> leases = new ArrayList<>();
        long bytes = 0;
        while (leases.size() < max) {
            long position = room > 0 ? consumer.visibleFrom(from) : consumer.returnedFrom(from);
            if (position == TopicConsumer.NONE) {
                break;
            }
            from = position + 1;
            Lease last = consumer.leaseOf(position);
            if (last != null && state.retire(source, last)) {
                continue;
            }
            bytes += last == null ? source.log().storedSize(position) : last.storedSize();
            if (bytes > MAX_BYTES && !leases.isEmpty()) {
                break;
            }
            room -= last == null ? 1 : 0;
            leases.add(consumer.lease(position, receive, state.clock().wall(), state.now(), millis));
        }
        return leases;
    }

    /** How many more entries may be received for the first time. Each takes heap until it is deleted. */
    private static int room(TopicsState state, TopicConsumer consumer) {
        int all = 0;
        for (Topic each : state.topics()) {
            all += each.consumer().received();
        }
        return Math.min(MAX_RECEIVED_OF_ONE - consumer.received(), MAX_RECEIVED - all);
    }

    private static long[] answer(Topic source, long receive, List<Lease> leases) {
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
        return numbers.build().toArray();
    }

    private static boolean follows(Lease first, int distance, Lease other) {
        return other.position() == first.position() + distance
                && other.receives() == first.receives()
                && other.firstWallMillis() == first.firstWallMillis();
    }
}
