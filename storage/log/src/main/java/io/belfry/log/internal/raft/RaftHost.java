package io.belfry.log.internal.raft;

import io.belfry.log.disk.FormerFolder;
import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.ReplicaIdentity;
import io.belfry.log.internal.CommandQueue;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.ForwardingQueue;
import io.belfry.log.ratis.GroupIds;
import io.belfry.log.ratis.RatisServer;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.ThreadPlatform;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs any number of Raft groups on one member, behind one port. Each starts, fails and stops by itself. Safe for any thread. */
public final class RaftHost implements LogHost {
    /** Ratis finds its own classes through the context loader, and its threads inherit that from these. */
    private final ThreadPlatform threads = new ThreadPlatform("belfry-shard-", RaftHost.class.getClassLoader());

    private final RatisServer server = new RatisServer(threads);

    @Override
    public ReplicatedLog open(LogSettings settings, StateMachine machine, Executor callbacks, MemoryAccount memory) {
        return new RaftReplicatedLog(server, settings, machine, threads, callbacks, memory);
    }

    @Override
    public CommandQueue openQueue(String shard, CommandQueue.Route route, Executor callbacks, MemoryAccount memory) {
        return new ForwardingQueue(shard, route, threads, callbacks, memory, UUID.randomUUID());
    }

    @Override
    public void serve(Function<byte[], CompletableFuture<byte[]>> handler) {
        server.serve(handler);
    }

    @Override
    public CompletableFuture<byte[]> call(String member, byte[] request, Duration deadline) {
        return server.call(member, request, deadline);
    }

    /** One whose identity is damaged is left for an operator. */
    @Override
    public boolean holds(LogSettings settings) {
        try {
            return new ReplicaFolder(settings.folder())
                    .identity()
                    .map(ReplicaIdentity::cluster)
                    .equals(GroupIds.placed(settings));
        } catch (IOException damaged) {
            return false;
        }
    }

    @Override
    public void discard(LogSettings settings) throws IOException {
        new ReplicaFolder(settings.folder()).discard();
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
    public void closeAll(List<ReplicatedLog> logs) {
        CompletableFuture.allOf(logs.stream()
                        .map(log -> CompletableFuture.runAsync(log::close, threads.listeners()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public void close() {
        server.close();
        threads.close();
    }
}
