package io.belfry.log.internal.raft;

import io.belfry.log.disk.FormerFolder;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.ratis.RatisServer;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.ThreadPlatform;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Runs any number of Raft groups on one member, behind one port. Each starts, fails and stops by itself. Safe for any thread. */
public final class RaftHost implements LogHost {
    /** Ratis finds its own classes through the context loader, and its threads inherit that from these. */
    private final ThreadPlatform threads = new ThreadPlatform("belfry-shard-", RaftHost.class.getClassLoader());

    private final RatisServer server = new RatisServer();

    @Override
    public ReplicatedLog open(LogSettings settings, StateMachine machine, Executor callbacks, MemoryAccount memory) {
        return new RaftReplicatedLog(server, settings, machine, threads, callbacks, memory);
    }

    @Override
    public Optional<String> whyDataIsLeftBehind(LogSettings settings) {
        return FormerFolder.whyDataIsLeftBehind(settings);
    }

    @Override
    public DiskUsage measure(Path folder) {
        File existing = Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElse(folder)
                .toFile();
        return new DiskUsage(existing.getTotalSpace(), existing.getUsableSpace());
    }

    @Override
    public Platform platform() {
        return threads;
    }

    @Override
    public void close() {
        threads.close();
    }
}
