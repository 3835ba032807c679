package io.belfry.topic.access;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the topics need of the node that hosts them. Safe for any thread. */
public interface TopicHost {
    Duration commitDeadline();

    /** Why no data may be added now, if none may. */
    Optional<String> whyNoRoom();

    /** Completes once the log may hold every command of this release. */
    CompletableFuture<?> reachLevel();
}
