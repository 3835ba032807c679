package io.belfry.log.internal;

import io.belfry.api.data.DataException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Takes one member's commands to a shard's leader, in order and once each. Safe for any thread. Stages fail with a
 * {@link DataException}, whose reason says whether a command may still take effect.
 */
public interface CommandQueue extends AutoCloseable {
    /** The way to a shard, for a member that need not hold a replica of it. No method blocks or throws. */
    interface Route {
        Optional<String> leader();

        /** Hands a batch to {@link ReplicatedLog#appendBatch} of some replica. */
        CompletableFuture<byte[]> appendBatch(byte[] batch);
    }

    /** Has a command applied once, after this member's earlier ones. Waits only while too many are queued. */
    CompletableFuture<byte[]> propose(byte[] command, Duration deadline);

    /**
     * Like {@link #propose}, for a command of which one call may cause thousands. These keep their order among
     * themselves, and all other proposals go first.
     */
    CompletableFuture<byte[]> proposeBulk(byte[] command, Duration deadline);

    /** Fails what is open. */
    @Override
    void close();
}
