package io.belfry.topic.state;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.consumer.Backlog;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Bucket records and dead letters that wait for a topic on another shard. An outbox is a topic without a consumer,
 * which has its target's name, rejects when full and keeps its entries for good. For one thread at a time.
 */
public final class Outboxes {
    /** Beyond so many, a dead letter stays where it is. Buckets' bindings bound their own. */
    private static final int FOR_DEAD_LETTERS = 4096;

    private final TopicsState state;
    private final Map<String, Topic> byTarget = new TreeMap<>();

    Outboxes(TopicsState state) {
        this.state = state;
    }

    /** Only to be read. */
    public Collection<Topic> all() {
        return byTarget.values();
    }

    public @Nullable Topic find(String target) {
        return byTarget.get(target);
    }

    boolean hasRoomFor(String target) {
        return byTarget.size() < FOR_DEAD_LETTERS || byTarget.containsKey(target);
    }

    void add(Topic outbox) {
        outbox.isOutbox = true;
        byTarget.put(outbox.name(), outbox);
    }

    /** Finds or makes an outbox, and gives it the quota of the topic {@code like}. */
    Topic open(String target, Topic like) throws IOException {
        Topic outbox = byTarget.get(target);
        if (outbox == null) {
            outbox = new Topic(
                    target, state.nextId(), ~like.nonce(), state.clock().wall(), settingsLike(like), state.store());
            add(outbox);
        } else if (outbox.settings().quotaBytes() != like.settings().quotaBytes()) {
            outbox.configure(settingsLike(like));
        }
        return outbox;
    }

    /** One for a topic that this shard defines stays when it is empty, since a large commit may have kept room in it. */
    void release(String target, long incarnation, long last) throws IOException {
        Topic outbox = byTarget.get(target);
        if (outbox == null || outbox.incarnation() != incarnation) {
            return;
        }
        Backlog waiting = outbox.replay();
        for (long position; (position = waiting.from(0)) <= last && position != Backlog.NONE; ) {
            waiting.remove(position);
            outbox.log().release(position);
        }
        if (waiting.isEmpty() && state.find(target) == null) {
            delete(target);
        } else {
            state.changed(outbox);
        }
    }

    void delete(String target) throws IOException {
        Topic outbox = byTarget.remove(target);
        if (outbox != null) {
            outbox.clear();
        }
    }

    private static TopicSettings settingsLike(Topic like) {
        return TopicSettings.of(Map.of(
                TopicAttributes.QUOTA_BYTES, Long.toString(like.settings().quotaBytes()),
                TopicAttributes.QUOTA_MODE, "reject",
                TopicAttributes.MAX_PART_SIZE, Integer.toString(like.settings().maxPartSize()),
                TopicAttributes.RETENTION_PERIOD, Integer.toString(TopicAttributes.KEPT_FOR_GOOD),
                TopicAttributes.MAX_ENTRY_SIZE, "0",
                TopicAttributes.VISIBILITY_TIMEOUT, "0",
                TopicAttributes.MAX_RECEIVE_COUNT, "0"));
    }
}
