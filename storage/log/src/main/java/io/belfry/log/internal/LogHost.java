package io.belfry.log.internal;

import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Runs one member's replicated logs. Safe for any thread. */
public interface LogHost extends AutoCloseable {
    /** A file system's size and what is free of it, in bytes. Both are 0 if it cannot be measured. */
    record DiskUsage(long size, long free) {}

    /**
     * Makes a log that has yet to start. A shard can be open once at a time.
     *
     * @param callbacks where its stages complete
     * @param memory what its waiting proposals draw on
     */
    ReplicatedLog open(LogSettings settings, StateMachine machine, Executor callbacks, MemoryAccount memory);

    /** Opens a queue to a shard, whose order does not depend on which members hold that. */
    CommandQueue openQueue(String shard, CommandQueue.Route route, Executor callbacks, MemoryAccount memory);

    /** Sets what answers other members' {@link #call}s. It may block. */
    void serve(Function<byte[], CompletableFuture<byte[]>> handler);

    /** Asks another member, over the logs' own port. It never blocks, and the stage ends by the deadline. */
    CompletableFuture<byte[]> call(String member, byte[] request, Duration deadline);

    /** Whether this member's disk has a replica of a placed shard, and not just one of its name. */
    boolean holds(LogSettings settings);

    /** Removes such a replica. Its log must be closed. */
    void discard(LogSettings settings) throws IOException;

    /** Why a member must not take these settings, if it must not: it would go back to older data or, alone, start empty. */
    Optional<String> whyDataIsLeftBehind(LogSettings settings);

    /** Measures the file system that holds a folder, or will hold it once the folder is created. */
    DiskUsage measure(Path folder);

    /** The time and threads for the logs, and for the services on top of them. */
    Platform platform();

    /** Closes logs, side by side where that is slow. */
    default void closeAll(List<ReplicatedLog> logs) {
        logs.forEach(ReplicatedLog::close);
    }

    /** Ends its threads. Close its logs first. */
    @Override
    void close();
}
