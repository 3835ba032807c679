package io.belfry.log.internal;

import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;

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

    /** Why a member must not take these settings, if it must not: it would go back to older data or, alone, start empty. */
    Optional<String> whyDataIsLeftBehind(LogSettings settings);

    /** Measures the file system that holds a folder, or will hold it once the folder is created. */
    DiskUsage measure(Path folder);

    /** The time and threads for the logs, and for the services on top of them. */
    Platform platform();

    /** Ends its threads. Close its logs first. */
    @Override
    void close();
}
