package io.belfry.log.ratis;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.disk.SnapshotFile;
import io.belfry.log.internal.EchoMachine;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.proposal.EntryApplier;
import io.belfry.runtime.internal.ThreadPlatform;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.MD5FileUtil;
import org.apache.ratis.util.SizeInBytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls a replica as Ratis does, at moments that a running shard meets only by chance. */
class RatisStateMachineTest {
    private final RaftGroupId group = RaftGroupId.randomId();
    private ReplicaFolder folder;
    private RatisStateMachine replica;

    @AutoClose
    private RaftStorage storage;

    @AutoClose
    private final ThreadPlatform platform = new ThreadPlatform();

    @BeforeEach
    void start(@TempDir Path base) throws IOException {
        folder = new ReplicaFolder(base);
        storage = RaftStorage.newBuilder()
                .setDirectory(base.resolve(group.getUuid().toString()).toFile())
                .setOption(RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.valueOf(0))
                .build();
        storage.initialize();
        Object nameless = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RaftServer.class}, (proxy, method, arguments) -> null);
        replica = new RatisStateMachine(
                new LogSettings(
                        "default",
                        base,
                        base,
                        "belfry",
                        "node-1",
                        List.of(),
                        Optional.empty(),
                        List.of(),
                        1 << 20,
                        Optional.empty()),
                new EchoMachine(),
                new AppliedIndex(() -> {}),
                platform,
                () -> {});
        replica.initialize((RaftServer) nameless, group, storage);
    }

    @Test
    void aFirstSnapshotIsNotOfferedToFollowersBeforeItsFilesAreKnown() throws IOException {
        Path snapshots = storage.getStorageDir().getStateMachineDir().toPath();

        Files.writeString(Files.createDirectories(snapshots).resolve("snapshot.1_5"), "just moved here");

        assertThat(replica.getLatestSnapshot()).isNull();
    }

    @Test
    void aTransferKeepsItsChunksUntilAnotherHasBegun() throws IOException {
        replica.snapshots().onSnapshotChunk();
        Path first = receive("snapshot-a");
        replica.snapshots().onSnapshotChunk();
        // An earlier transfer is loaded only now.
        replica.reinitialize();
        replica.snapshots().onSnapshotChunk();
        assertThat(first).exists();

        Path second = receive("snapshot-b");
        replica.snapshots().onSnapshotChunk();

        assertThat(first.getParent()).doesNotExist();
        assertThat(second).exists();
    }

    @Test
    void theNewestSnapshotIsLoadedThoughOnlyAnOlderOneCameFromALeader() throws IOException {
        Path snapshots = Files.createDirectories(
                storage.getStorageDir().getStateMachineDir().toPath());
        for (int index : List.of(5, 9)) {
            SnapshotFile.write(
                    snapshots.resolve("snapshot.1_" + index),
                    group.getUuid(),
                    "default",
                    index,
                    Map.of(),
                    new EntryApplier(new EchoMachine()).capture());
        }
        MD5FileUtil.computeAndSaveMd5ForFile(snapshots.resolve("snapshot.1_5").toFile());

        replica.reinitialize();

        assertThat(replica.getLatestSnapshot().getIndex()).isEqualTo(9);
    }

    private Path receive(String transfer) throws IOException {
        Path collected = folder.transfers(group.getUuid()).resolve(transfer);
        return Files.writeString(Files.createDirectories(collected).resolve("1-1.part"), "a chunk");
    }
}
