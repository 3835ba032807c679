package io.belfry.topic.internal;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The consumers that have a push endpoint, as an OSGi service. Entries are read without a lease, so a new leader starts at the
 * oldest unconfirmed one. They are read in lanes, which can be pushed side by side: each key has one, and lane 0 has the rest. Safe for any thread. Stages fail with a {@code QueueException}.
 */
@ProviderType
public interface PushedTopics {
    /** Whoever pushes them on this member. */
    interface Drain {
        /**
         * Judges the attributes of a topic that is about to get, or keep, a push endpoint. It sees all but those in
         * {@code TopicAttributes} other than the endpoint, and {@code persistent}. It runs on a callback thread, and must
         * not use the network.
         *
         * @throws IllegalArgumentException naming the fault, and no password
         */
        void check(Map<String, String> attributes);

        /**
         * Judges messages that are about to be appended to a topic with these attributes. It runs on the caller's thread.
         *
         * @throws IllegalArgumentException if one could never be sent
         */
        void check(Map<String, String> attributes, List<Message> messages);

        /** A pushed topic has new entries or attributes, or has come or gone, or the leader has changed. It must not block. */
        void wake();
    }

    /**
     * A consumer to push.
     *
     * @param name the consumer's
     * @param topic the name of its topic
     * @param shard that of the partition. A member that leads several of a topic's has one of these for each.
     * @param incarnation differs from that of any earlier consumer of its name, and from its own before a seek
     * @param attributes those that {@link Drain#check} sees, passwords included
     * @param newest for each lane, no less than the position of its newest entry. The list grows when the topic gets its first key.
     */
    record Topic(
            String name,
            String topic,
            String shard,
            long incarnation,
            Map<String, String> attributes,
            List<Long> newest) {
        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * An entry.
     *
     * @param position rises from 1, with gaps
     * @param key a hash of its key, or 0
     * @param age as the log counts time
     */
    record Pending(long position, long key, String id, Message message, Instant pushed, Duration age) {}

    /**
     * Which entries to read.
     *
     * @param after a position
     * @param skippedKeys as in {@link Pending#key}
     */
    record Query(int lane, long after, Set<Long> skippedKeys, int max, int maxBytes) {}

    /**
     * What a read has found.
     *
     * @param emptyUpTo the position up to which there is nothing to read, before these entries
     */
    record Batch(List<Pending> entries, long emptyUpTo) {}

    /** Why an entry is given up. */
    enum Surrender {
        TIME_TO_LIVE,
        MAX_RETRIES
    }

    /** How a pusher is doing, from good to bad. */
    enum State {
        PUSHING,
        RETRYING,
        /** Nothing is tried until an operator acts, as on an endpoint that is not allowed. */
        BLOCKED
    }

    /** Sets the one drain. Without one, no topic can be given an endpoint through this member. */
    Registration attach(Drain drain);

    /** What this member should push now: what is on the shards that it leads. */
    List<Topic> assigned();

    /**
     * A lane's entries, from this member's replica, in order: at most {@code max}, and fewer once they hold
     * {@code maxBytes}. It stops before a damaged entry.
     *
     * @throws io.belfry.api.queue.QueueException if the first is damaged, or the replica is stopped
     */
    Batch read(Topic topic, Query query);

    /** Deletes one lane's entries, since the endpoint has them. Those without a key must be the oldest of their lane. Doing so twice is harmless. */
    CompletionStage<Void> confirm(Topic topic, List<Long> positions);

    /**
     * Moves entries, as in {@link #confirm}, to the dead-letter topic or, if none is named, drops them, counted. It fails, and
     * keeps the rest, while that topic is missing or full. Confirm the earlier ones first. Doing so twice is harmless.
     */
    CompletionStage<Void> giveUp(Topic topic, List<Long> positions, Surrender why);

    /**
     * Sets what every member's views show. It is an entry of the log, so report only changes.
     *
     * @param error empty to keep the last one
     */
    CompletionStage<Void> report(Topic topic, State state, String error);
}
