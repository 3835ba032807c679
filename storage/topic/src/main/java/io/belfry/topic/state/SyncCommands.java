package io.belfry.topic.state;

import io.belfry.topic.catalogue.DefinitionFeed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commands that take topics' definitions from the catalogue to their shards, as {@link DefinitionFeed} describes. */
public final class SyncCommands {
    /** A batch ends once it has so many characters. With the largest definition after them, it still fits a command. */
    private static final int BATCH_CHARS = 128 << 10;

    private SyncCommands() {}

    /**
     * To a shard: some definitions. It answers the token that the shard then has.
     *
     * @param upTo the number of the last change that it holds
     * @param whole whether to delete every topic whose nonce is not in {@code kept}
     */
    public record Sync(
            long expected,
            long token,
            long upTo,
            boolean whole,
            List<Long> kept,
            List<String> deleted,
            List<TopicDefinition> definitions)
            implements TopicCommand {

        /** The next batch for a shard. One with nothing in it keeps the token, and only asks whether the shard has that. */
        public static Sync next(TopicsState catalogue, String shard, long freshToken) {
            DefinitionFeed feed = catalogue.catalogue().feedOf(shard);
            List<String> deleted = new ArrayList<>();
            List<TopicDefinition> definitions = new ArrayList<>();
            long upTo = 0;
            long chars = 0;
            for (Map.Entry<String, Long> change : feed.pending().entrySet()) {
                Topic topic = catalogue.find(change.getKey());
                if (topic != null && topic.shards().contains(shard)) {
                    definitions.add(TopicDefinition.of(topic, shard));
                    chars += topic.definitionChars;
                } else {
                    deleted.add(change.getKey());
                    chars += change.getKey().length();
                }
                upTo = change.getValue();
                if (chars >= BATCH_CHARS) {
                    break;
                }
            }
            List<Long> kept = feed.needsWholeList()
                    ? catalogue.topics().stream()
                            .filter(topic -> topic.shards().contains(shard))
                            .map(topic -> TopicDefinition.nonceOn(topic, shard))
                            .toList()
                    : List.of();
            return new Sync(
                    feed.token(),
                    feed.isEmpty() ? feed.token() : freshToken,
                    upTo,
                    feed.needsWholeList(),
                    kept,
                    deleted,
                    definitions);
        }

        @Override
        public long[] apply(TopicsState state) throws IOException {
            if (state.syncToken() == expected) {
                state.followCatalogue(token);
                Set<Long> nonces = new HashSet<>(kept);
                for (Topic topic : whole ? List.copyOf(state.topics()) : List.<Topic>of()) {
                    if (!nonces.contains(topic.nonce())) {
                        state.delete(topic.name());
                    }
                }
                for (String name : deleted) {
                    state.delete(name);
                }
                for (TopicDefinition definition : definitions) {
                    definition.applyTo(state);
                }
            }
            return new long[] {state.syncToken()};
        }
    }

    /** To the catalogue: a shard has taken a {@link Sync}. */
    public record Synced(String shard, long id, long expected, long token, long upTo, boolean whole)
            implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) {
            if (isListed(state, shard, id)) {
                state.catalogue()
                        .feedOf(shard)
                        .confirm(expected, token, upTo, whole)
                        .forEach(state::reroute);
            }
            return TopicResult.NOTHING;
        }
    }

    /** To the catalogue: a shard has another token, so it gets all of its topics' definitions again. */
    public record Resync(String shard, long id, long token) implements TopicCommand {
        @Override
        public long[] apply(TopicsState state) {
            if (isListed(state, shard, id)) {
                DefinitionFeed feed = state.catalogue().feedOf(shard);
                feed.startOver(token);
                for (Topic topic : state.topics()) {
                    if (topic.shards().contains(shard)) {
                        feed.add(topic.name());
                        state.reroute(topic.name());
                    }
                }
            }
            return TopicResult.NOTHING;
        }
    }

    private static boolean isListed(TopicsState state, String name, long id) {
        return state.catalogue().find(name).filter(shard -> shard.id() == id).isPresent();
    }
}
