package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.consumer.TopicConsumer;
import java.io.IOException;

/** What the leader's pusher logs. Each is void for a topic that has been deleted since. */
public final class PusherCommands {
    private PusherCommands() {}

    /**
     * Removes the entries up to a position.
     *
     * @param fate {@link Total#DELETED}, or how to count them if no dead-letter topic takes them
     */
    public record Settle(String topic, long incarnation, long last, Total fate) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.find(topic, incarnation);
            if (source != null) {
                for (long position;
                        (position = source.consumer().from(0)) != TopicConsumer.NONE && position <= last; ) {
                    if (fate == Total.DELETED || !state.deadLetter(source, position)) {
                        source.remove(position, fate);
                    }
                }
                state.changed(source);
            }
            return TopicResult.NOTHING;
        }
    }

    /** Moves the entries up to a position to the dead-letter topic, as far as that takes them. It needs level 2. */
    public record DeadLetter(String topic, long incarnation, long last) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.find(topic, incarnation);
            if (source != null) {
                long position;
                do {
                    position = source.consumer().from(0);
                } while (position != TopicConsumer.NONE && position <= last && state.deadLetter(source, position));
                state.changed(source);
                if (position != TopicConsumer.NONE && position <= last) {
                    throw new QueueException(
                            Reason.FULL,
                            "A record that was given up stays, since the dead-letter topic "
                                    + source.settings().deadLetterTopic() + " is full or missing.");
                }
            }
            return TopicResult.NOTHING;
        }
    }

    /** Sets what the views show of a pusher. */
    public record Report(String topic, long incarnation, String condition, String error) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) {
            Topic source = state.find(topic, incarnation);
            if (source != null && source.settings().isPushed()) {
                source.report(condition, error);
            }
            return TopicResult.NOTHING;
        }
    }
}
