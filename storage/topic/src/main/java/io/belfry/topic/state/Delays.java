package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.segment.MessageCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Decides whether a topic can take messages that have a delay of their own. Each takes a lease's heap until it is deleted. */
final class Delays {
    // Below the limits of Receive, so that delayed entries cannot keep others from being received.
    private static final int MAX_OF_ONE = 100_000;
    private static final int MAX_OF_ALL = 200_000;

    private Delays() {}

    static Optional<QueueException> refusal(TopicsState state, Topic topic, List<byte[]> contents) {
        if (contents.stream().noneMatch(MessageCodec::needsLevelTwo)) {
            return Optional.empty();
        }
        int[] delays = contents.stream()
                .mapToInt(MessageCodec::delayMillis)
                .filter(millis -> millis != MessageCodec.NO_DELAY)
                .toArray();
        long added = 0;
        for (int i = 0; delays.length > 0 && i < topic.consumers().size(); i++) {
            TopicConsumer consumer = topic.consumers().get(i);
            if (consumer.settings().isPushed() && Arrays.stream(delays).anyMatch(millis -> millis > 0)) {
                return Optional.of(new QueueException(
                        Reason.INVALID,
                        consumer.name() + " is pushed in order, so a message can have no delay of its own. Set "
                                + TopicAttributes.DELAY + " on it."));
            }
            long count = Arrays.stream(delays).filter(consumer::holdsBack).count();
            added += count;
            if (count > 0
                    && (consumer.backlog().received() + count > MAX_OF_ONE
                            || state.indexes().received() + added > MAX_OF_ALL)) {
                return Optional.of(new QueueException(
                        Reason.LIMIT,
                        "Too many entries have been delayed or received, and not deleted: at most " + MAX_OF_ONE
                                + " of one consumer, and " + MAX_OF_ALL + " of all. " + TopicAttributes.DELAY
                                + " on the queue has no such limit."));
            }
        }
        return Optional.empty();
    }
}
