package io.belfry.log.proposal;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What a {@link BatchProposer} sends its batches to. No method blocks or throws. */
interface Consensus {
    Optional<String> leader();

    /** Has the leader commit a batch and apply it. After a failure it may be committed or not. The stage is cancelled if it takes too long. */
    CompletableFuture<CommandBatch.Answer> append(byte[] batch);

    /** Like {@link #append}, but only asks for the commit index. The leader answers once a majority has confirmed that it leads. */
    CompletableFuture<CommandBatch.Answer> readIndex();

    /** Whether the shard has yet to be founded, by a member that is alone. */
    boolean isBlank();

    /** Asks a {@linkplain #isBlank blank} member to found its shard. */
    void found();
}
