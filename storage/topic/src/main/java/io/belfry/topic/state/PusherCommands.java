package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.consumer.Backlog;
import java.io.IOException;
import java.util.List;

/** What the leader's pusher logs. Each is void for a consumer that has been deleted or moved since. */
public final class PusherCommands {
    private PusherCommands() {}

    /**
     * Removes the entries up to a position.
     *
     * @param fate {@link Total#DELETED}, or how to count them if no dead-letter topic takes them
     */
    public record Settle(String consumer, long incarnation, long last, Total fate) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer source = state.findConsumer(consumer, incarnation);
            if (source != null) {
                for (long position; (position = source.backlog().from(0)) != Backlog.NONE && position <= last; ) {
                    if (fate == Total.DELETED || !state.deadLetter(source, position)) {
                        source.remove(position, fate);
                    }
                }
                state.changed(source.topic());
            }
            return TopicResult.NOTHING;
        }
    }

    /** Sets what the views show of a pusher. */
    public record Report(String consumer, long incarnation, String condition, String error) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) {
            TopicConsumer source = state.findConsumer(consumer, incarnation);
            if (source != null && source.settings().isPushed()) {
                source.report(condition, error);
            }
            return TopicResult.NOTHING;
        }
    }

    /**
     * Removes some entries, as among keys, where a later one can be done before an earlier one. It needs level 2.
     *
     * @param fate {@link Total#DELETED}; or else they become dead letters, and are counted so if the consumer names no topic for those
     */
    public record SettleEach(String consumer, long incarnation, List<Long> positions, Total fate)
            implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer source = state.findConsumer(consumer, incarnation);
            if (source == null) {
                return TopicResult.NOTHING;
            }
            boolean whole = true;
            for (long position : positions) {
                if (whole && position != Backlog.NONE && source.backlog().from(position) == position) {
                    if (fate == Total.DELETED
                            || source.settings().deadLetterTopic().isEmpty()) {
                        source.remove(position, fate);
                    } else {
                        whole = state.deadLetter(source, position);
                    }
                }
            }
            state.changed(source.topic());
            if (!whole) {
                throw kept(source);
            }
            return TopicResult.NOTHING;
        }
    }

    private static QueueException kept(TopicConsumer source) {
        return new QueueException(
                Reason.FULL,
                "A record that was given up stays, since the dead-letter topic "
                        + source.settings().deadLetterTopic() + " is full or missing.");
    }
}
