package io.belfry.topic.access;

import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the topics need of the node that hosts them. Safe for any thread. */
public interface TopicHost {
    Duration commitDeadline();

    /** Why no data may be added to a shard now, if none may. */
    Optional<String> whyNoRoom(String shard);

    /** The members for a new topic's shards. Empty while some member may not know of shards. */
    Optional<StorageMembers> members();

    /**
     * Whether a new topic should wait a moment, since this member is about to learn of the others. It would else go to
     * the default shard of a cluster that has only just started.
     */
    boolean isMeetingMembers(PlacementWish wish);

    /** Whether this replica knows that the log may hold every command of this release. */
    boolean isAtLevel();

    /** Which members keep the log from that level, if any do. */
    Optional<String> whyNotAtLevel();

    /** Completes once the log may hold every command of this release. */
    CompletableFuture<?> reachLevel();
}
