package io.belfry.api.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One consumer of a topic at one moment. Its totals count from its creation. Immutable. */
@ProviderType
public interface ConsumerView {
    /** Its name, which is that of its SQS queue. A topic's default consumer has the topic's. */
    String name();

    /** Its topic's name. */
    String topic();

    /** When it was created, by the leader's clock. */
    Instant created();

    /** Its {@link TopicAttributes attributes} by name, with those that it has from its topic. Passwords are left out. */
    Map<String, String> attributes();

    /** Entries that wait for a reader. While a filter catches up after a seek, those that it has yet to look at count too. */
    long visible();

    /** Entries that are hidden: a reader holds them, or their delay has yet to end. */
    long leased();

    /** Those of the {@link #leased} ones that wait for their delay to end. */
    long delayed();

    /** How many entries it is behind: the visible and the leased ones. */
    default long lag() {
        return visible() + leased();
    }

    /** What those take on each member's disk. Consumers that are behind by the same entries share them. */
    long bytes();

    /** The age of the oldest of those, or zero. */
    Duration oldestAge();

    /** Entries that were trimmed or purged, or that its push endpoint confirmed. */
    long deleted();

    /** Entries that outlived the retention period before it had taken them. */
    long expired();

    /** Entries that it lost, as in {@link TopicView#droppedByReason}. */
    Map<String, Long> droppedByReason();

    /** The sum of those. */
    default long dropped() {
        return droppedByReason().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Entries that went to its dead-letter topic. */
    long deadLettered();

    /** How its pusher is doing, if it has a push endpoint. */
    Optional<TopicView.Pusher> pusher();
}
