package io.belfry.tree;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the trees need of the node that hosts them. Safe for any thread. */
public interface TreeHost {
    Duration commitDeadline();

    /** For how long a group's changes are kept after its last instance has left. */
    Duration groupGrace();

    /** What both trees may take of the heap. */
    long treesQuota();

    /** Why no data may be added now, if none may. */
    Optional<String> whyNoRoom();

    /** Completes once the log is at this release's level. */
    CompletableFuture<?> reachLevel();

    /** Proposes a commit, and completes once its side effects, such as bucket records, are done too. */
    CompletableFuture<byte[]> commit(byte[] command, Duration deadline);
}
