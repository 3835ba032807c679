package io.belfry.topic.state;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.catalogue.ShardPlanner;
import io.belfry.topic.catalogue.StorageMembers;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that make, change and end topics. */
public final class DefinitionCommands {
    static final int TOPICS_AT_LEVEL_ONE = 1000;

    private static final int MAX_TOPICS = 20_000;
    private static final int MAX_BINDINGS_OF_ONE = 100;
    private static final int MAX_BINDINGS = 2000;

    private DefinitionCommands() {}

    /** Puts the leader's time into the log, which expires leases and entries, and lets waiting bucket records be appended. */
    public record Tick() implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) {
            state.tick();
            return TopicResult.NOTHING;
        }
    }

    /**
     * Sets all of a topic's attributes, unless it has changed since the sender read them. It answers whether it did.
     *
     * @param incarnation 0 to create it
     * @param secret counts only for the shard's first topic
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Define(
            String topic, long incarnation, long version, long nonce, byte[] secret, TopicSettings settings)
            implements TopicCommand {

        @Override
        public boolean mayBeFirst() {
            return true;
        }

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic old = state.find(topic);
            if (old == null ? incarnation != 0 : old.incarnation() != incarnation || old.version() != version) {
                return TopicResult.of(false);
            }
            check(state, old);
            if (settings.needsLevelTwo()) {
                state.useLevelTwo();
            }
            if (old == null) {
                state.create(topic, nonce, secret, settings, TopicRoute.UNPLACED);
            } else {
                state.configure(old, settings);
            }
            state.redefined(state.require(topic));
            return TopicResult.of(true);
        }

        private void check(TopicsState state, @Nullable Topic old) {
            if (old != null
                    && old.settings().isDurableGroup()
                    && !(settings.isDurableGroup()
                            && settings.hasDefaultConsumer()
                            && settings.keyPointer().equals(old.settings().keyPointer()))) {
                throw ofDurableGroup(topic, "its group, its keys and its default consumer");
            }
            if (old == null) {
                checkNew(state, topic, TOPICS_AT_LEVEL_ONE);
                return;
            }
            state.indexes()
                    .requireRoom(
                            old,
                            TopicIndexes.charsOf(settings.attributes())
                                    - TopicIndexes.charsOf(old.settings().attributes()));
            TopicConsumer namesake = old.defaultConsumer();
            // Its shards may be taking entries meanwhile, which nobody would then keep.
            if (namesake != null
                    && !settings.hasDefaultConsumer()
                    && old.isPlaced()
                    && old.consumers().size() == 1
                    && settings.replayMillis() == 0) {
                throw new QueueException(
                        Reason.INVALID,
                        "The default consumer of the topic " + topic
                                + " is its only one. Create another first or, to give its entries up, delete it.");
            }
            if (namesake != null
                    && !settings.hasDefaultConsumer()
                    && !namesake.backlog().isEmpty()) {
                throw stillNeeded(topic);
            }
        }
    }

    /**
     * Makes a topic on the shards that the catalogue chooses, unless it exists. It answers whether it did, and needs level 2.
     *
     * @param secret counts only for the first topic
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Create(
            String topic, long nonce, byte[] secret, TopicSettings settings, PlacementWish wish, StorageMembers members)
            implements TopicCommand {
        @Override
        public boolean mayBeFirst() {
            return true;
        }

        @Override
        public long[] apply(TopicsState state) throws IOException {
            if (state.find(topic) != null) {
                return TopicResult.of(false);
            }
            checkNew(state, topic, MAX_TOPICS);
            state.indexes().requireRoom(null, TopicIndexes.charsOf(settings.attributes()));
            List<Shard> before = List.copyOf(state.catalogue().shards());
            List<String> shards;
            try {
                shards = new ShardPlanner(state.catalogue(), members).place(wish);
            } finally {
                if (!before.equals(List.copyOf(state.catalogue().shards()))) {
                    state.recatalogued();
                }
            }
            if (settings.needsLevelTwo()) {
                state.useLevelTwo();
            }
            state.redefined(state.create(topic, nonce, secret, settings, shards));
            return TopicResult.of(true);
        }
    }

    /** Answers whether the topic was there. */
    public record Delete(String topic) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            return TopicResult.of(state.delete(topic));
        }
    }

    /** Answers the id that the binding gets, or already has. */
    public record Bind(String topic, Binding wanted) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic bound = requireBindable(state, topic);
            for (Binding binding : bound.bindings()) {
                if (binding.isSameAs(wanted)) {
                    return new long[] {binding.id()};
                }
            }
            requireRoom(state, bound, bound.bindings().size() + 1);
            state.indexes().requireRoom(bound, wanted.chars());
            Binding added = new Binding(state.nextId(), wanted.type(), wanted.filterJson());
            bound.bind(
                    Stream.concat(bound.bindings().stream(), Stream.of(added)).toList());
            state.redefined(bound);
            return new long[] {added.id()};
        }
    }

    /** Answers the ids of the bindings that it ended. */
    public record Unbind(String topic, String type) implements TopicCommand {

        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic bound = requireBindable(state, topic);
            List<Binding> ended = bound.bindings().stream()
                    .filter(binding -> binding.type().equals(type))
                    .toList();
            bound.bind(bound.bindings().stream()
                    .filter(binding -> !ended.contains(binding))
                    .toList());
            state.redefined(bound);
            return ended.stream().mapToLong(Binding::id).toArray();
        }
    }

    /** Gives a topic these bindings and no others, in one step, and answers their ids. It needs level 2. */
    public record Rebind(String topic, List<Binding> wanted) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) throws IOException {
            Topic bound = state.require(topic);
            requireRoom(state, bound, wanted.size());
            state.indexes()
                    .requireRoom(
                            bound,
                            wanted.stream().mapToLong(Binding::chars).sum()
                                    - bound.bindings().stream()
                                            .mapToLong(Binding::chars)
                                            .sum());
            bound.bind(wanted.stream()
                    .map(each -> bound.bindings().stream()
                            .filter(each::isSameAs)
                            .findAny()
                            .orElseGet(() -> new Binding(state.nextId(), each.type(), each.filterJson())))
                    .toList());
            state.redefined(bound);
            return bound.bindings().stream().mapToLong(Binding::id).toArray();
        }
    }

    public static QueueException stillNeeded(String topic) {
        return new QueueException(
                Reason.INVALID,
                "The default consumer of the topic " + topic
                        + " has yet to take some entries. To give them up, delete that consumer.");
    }

    /** While a shard still has an earlier topic of that name, a member that lags could push to that and be told that it is kept. */
    private static void checkNew(TopicsState state, String topic, int maxTopics) {
        TopicConsumer namesake = state.findConsumer(topic);
        if (namesake != null) {
            throw ConsumerCommands.nameTaken(namesake);
        }
        if (state.topics().size() >= maxTopics) {
            throw new QueueException(Reason.LIMIT, "There are already " + maxTopics + " topics. Delete one first.");
        }
        List<String> behind = state.catalogue().behind(topic);
        if (!behind.isEmpty()) {
            throw new QueueException(
                    Reason.UNAVAILABLE,
                    "The shard " + behind.get(0) + " has yet to delete the earlier topic " + topic
                            + ". Wait until it has a leader, or choose another name.");
        }
    }

    private static Topic requireBindable(TopicsState state, String name) {
        Topic topic = state.require(name);
        if (topic.settings().isDurableGroup()) {
            throw ofDurableGroup(name, "its bindings");
        }
        return topic;
    }

    private static QueueException ofDurableGroup(String topic, String what) {
        return new QueueException(
                Reason.INVALID, "The topic " + topic + " is a durable group's, so " + what + " cannot be changed.");
    }

    private static void requireRoom(TopicsState state, Topic bound, int bindings) {
        int others = state.indexes().bound().stream()
                        .mapToInt(each -> each.bindings().size())
                        .sum()
                - bound.bindings().size();
        if (bindings > MAX_BINDINGS_OF_ONE || others + bindings > MAX_BINDINGS) {
            throw new QueueException(
                    Reason.LIMIT,
                    "A topic has at most " + MAX_BINDINGS_OF_ONE + " bindings, and all topics together " + MAX_BINDINGS
                            + ". A prefix that ends in * covers many types.");
        }
    }
}
