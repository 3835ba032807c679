package io.belfry.topic.access;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the topics need of the node that hosts them. Safe for any thread. */
public interface TopicHost {
    Duration commitDeadline();

    /** Why no data may be added now, if none may. */
    Optional<String> whyNoRoom();

    /** Whether this replica knows that the log may hold every command of this release. */
    boolean isAtLevel();

    /** Which members keep the log from that level, if any do. */
    Optional<String> whyNotAtLevel();

    /** Completes once the log may hold every command of this release. */
    CompletableFuture<?> reachLevel();
}
