package io.belfry.api.queue;

import io.belfry.api.NotificationFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A topic at one moment. Immutable. Its totals count from its creation. Those of entries that wait or have gone are its
 * default consumer's, and balance unless that was moved or left out:
 *
 * <pre>pushed = visible + leased + deleted + expired + dropped + deadLettered</pre>
 */
@ProviderType
public interface TopicView {
    /** Its name. */
    String name();

    /** When it was created, by the leader's clock. */
    Instant created();

    /** The shards that have its entries, one for each partition. Its figures are the sums over those. */
    List<String> shards();

    /**
     * Whether its figures are known. It is false only among {@link TopicService#topics}, for a topic with a shard that
     * did not answer; the figures then leave that shard out.
     */
    boolean isAvailable();

    /** Its {@link TopicAttributes attributes} by name, defaults included. Passwords are left out. */
    Map<String, String> attributes();

    /** How many bytes a part file holds before the next begins. */
    int maxPartSize();

    /** The most bytes of a message with its attributes. */
    int maxEntrySize();

    /** How long a listed entry stays hidden. */
    Duration visibilityTimeout();

    /** How long an entry is kept. */
    Duration retentionPeriod();

    /** Its bindings to notifications, oldest first. */
    List<Binding> bindings();

    /** Its consumers, by name. */
    List<ConsumerView> consumers();

    /** Entries that can be listed now. */
    long visible();

    /** Entries that a consumer holds. */
    long leased();

    /** What the quota counts: the bytes of the consumer that is furthest behind, or of the entries that are kept for replay if those are more. */
    long bytes();

    /** The age of the oldest entry, or zero. Time in which the shard had no leader does not count. */
    Duration oldestAge();

    /** Entries that were ever appended. */
    long pushed();

    /** Entries that were trimmed or purged, or that the push endpoint confirmed. */
    long deleted();

    /** Entries that outlived the retention period. */
    long expired();

    /** Entries that were dropped, for any reason. */
    long dropped();

    /** The same by reason: {@code quota}, {@code time_to_live} and {@code max_retries}. Later releases may add more. */
    Map<String, Long> droppedByReason();

    /** Entries that went to the dead-letter topic. */
    long deadLettered();

    /** Messages that were refused, being too large or over a rejecting quota. They are not among the pushed. */
    long rejected();

    /** How its pusher is doing, if it has a push endpoint. */
    Optional<Pusher> pusher();

    /** What needs an operator, one sentence each, such as a damaged entry on this member. */
    List<String> problems();

    /** Which notifications a topic gets. */
    @ProviderType
    interface Binding {
        /** A type's name, or a prefix that ends in {@code *}. */
        String type();

        /** What they must pass. */
        NotificationFilter filter();
    }

    /** What the leader last said of a topic's pusher. */
    @ProviderType
    interface Pusher {
        /** {@code starting}, {@code pushing}, {@code retrying}, or {@code blocked} until an operator acts. */
        String state();

        /** Its last failure at this endpoint, even if it has recovered. */
        Optional<String> lastError();
    }
}
