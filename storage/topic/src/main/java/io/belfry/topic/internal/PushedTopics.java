package io.belfry.topic.internal;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The topics that have a push endpoint, as an OSGi service. Entries are read without a lease, so a new leader starts at
 * the oldest unconfirmed one. Safe for any thread. Stages fail with a {@code QueueException}.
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
     * A topic to push.
     *
     * @param incarnation differs from that of any earlier topic of its name
     * @param attributes those that {@link Drain#check} sees, passwords included
     * @param newest the position of its newest entry ever, or 0
     */
    record Topic(String name, long incarnation, Map<String, String> attributes, long newest) {
        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * An entry.
     *
     * @param position rises from 1, with gaps
     * @param age as the log counts time
     */
    record Pending(long position, String id, Message message, Instant pushed, Duration age) {}

    /** Why an entry is given up. */
    enum Surrender {
        TIME_TO_LIVE,
        MAX_RETRIES
    }

    /** How a pusher is doing. */
    enum State {
        PUSHING,
        RETRYING,
        /** Nothing is tried until an operator acts, as on an endpoint that is not allowed. */
        BLOCKED
    }

    /** Sets the one drain. Without one, no topic can be given an endpoint through this member. */
    Registration attach(Drain drain);

    /** What this member should push now: nothing unless it leads.  */
    List<Topic> assigned();

    /**
     * The entries after a position, from this member's replica, in order: at most {@code max}, and fewer once they hold
     * {@code maxBytes}. It stops before a damaged entry.
     *
     * @throws io.belfry.api.queue.QueueException if the first is damaged, or the replica is stopped
     */
    List<Pending> read(Topic topic, long after, int max, int maxBytes);

    /** Deletes the entries up to a position, since the endpoint has them. Doing so twice is harmless. */
    CompletionStage<Void> confirm(Topic topic, long position);

    /**
     * Moves the entries up to a position to the dead-letter topic or, if none is named, drops them, counted. It fails, and
     * keeps the rest, while that topic is missing or full. Confirm the earlier ones first. Doing so twice is harmless.
     */
    CompletionStage<Void> giveUp(Topic topic, long position, Surrender why);

    /**
     * Sets what every member's views show. It is an entry of the log, so report only changes.
     *
     * @param error empty to keep the last one
     */
    CompletionStage<Void> report(Topic topic, State state, String error);
}
