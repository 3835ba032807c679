package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The commands that make, move and end consumers. They need level 2. */
public final class ConsumerCommands {
    private static final int MAX_CONSUMERS_OF_ONE = 100;
    private static final int MAX_CONSUMERS = 24_000;

    private ConsumerCommands() {}

    /**
     * Sets all of a named consumer's own attributes, unless it has changed since the sender read them. It answers whether it did.
     *
     * @param version 0 to create it
     * @param starts where a new one starts in each partition; a single one holds for all
     */
    public record Define(
            String consumer, String topic, long version, List<EntryMark> starts, Map<String, String> attributes)
            implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic source = state.require(topic);
            TopicConsumer old = state.findConsumer(consumer);
            check(state, source, old);
            if (version != (old == null ? 0 : old.version())) {
                return TopicResult.of(false);
            }
            state.useLevelTwo();
            TopicConsumer defined = old == null
                    ? new TopicConsumer(
                            source, consumer, state.nextId(), state.clock().wall())
                    : old;
            defined.configure(attributes);
            defined.version = state.nextId();
            if (old == null) {
                state.start(defined, defined.beginAt(starts));
            }
            state.redefined(source);
            return TopicResult.of(true);
        }

        /** Without the attributes, which may hold a password. */
        @Override
        public String toString() {
            return "the definition of the consumer " + consumer;
        }

        private void check(TopicsState state, Topic source, @Nullable TopicConsumer old) {
            if (state.find(consumer) != null) {
                throw new QueueException(
                        Reason.INVALID,
                        "There is a topic " + consumer + ", and its default consumer has that name. Choose another.");
            }
            if (old != null && !old.topic().equals(source)) {
                throw nameTaken(old);
            }
            if (old == null
                    && (source.consumers().size() >= MAX_CONSUMERS_OF_ONE
                            || state.consumers().size() >= MAX_CONSUMERS)) {
                throw new QueueException(
                        Reason.LIMIT,
                        "A topic has at most " + MAX_CONSUMERS_OF_ONE + " consumers, and all topics together "
                                + MAX_CONSUMERS + ". Delete one first.");
            }
            state.indexes()
                    .requireRoom(
                            source,
                            TopicIndexes.charsOf(attributes)
                                    - (old == null ? 0 : TopicIndexes.charsOf(old.attributes())));
            try {
                TopicConsumer.check(source, attributes);
            } catch (IllegalArgumentException e) {
                throw new QueueException(Reason.INVALID, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Moves a consumer. Its new incarnation voids its markers, and what its pusher has yet to confirm. */
    public record Seek(String consumer, List<EntryMark> to) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer moved = state.requireConsumer(consumer);
            state.useLevelTwo();
            moved.incarnation = state.nextId();
            moved.seek(moved.beginAt(to), state.now());
            state.redefined(moved.topic());
            return TopicResult.NOTHING;
        }
    }

    /** Answers whether the consumer was there. A durable group's topic would only fill without it, and goes too. */
    public record Delete(String consumer) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            TopicConsumer ended = state.findConsumer(consumer);
            if (ended == null) {
                return TopicResult.of(false);
            }
            Topic topic = ended.topic();
            if (ended.isDefault() && topic.settings().isDurableGroup()) {
                return TopicResult.of(state.delete(topic.name()));
            }
            state.useLevelTwo();
            if (ended.isDefault()) {
                state.configure(topic, topic.settings().withoutDefaultConsumer());
            } else {
                state.remove(ended);
            }
            state.redefined(topic);
            return TopicResult.of(true);
        }
    }

    static QueueException nameTaken(TopicConsumer owner) {
        return new QueueException(
                Reason.INVALID,
                owner.name() + " is a consumer of the topic " + owner.topic().name()
                        + ". Topics and consumers share their names, so choose another.");
    }
}
