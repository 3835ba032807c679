package io.belfry.shard.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.SizeInBytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls a replica as Ratis does, at moments that a running shard meets only by chance. */
class ReplicaTest {
    private final RaftGroupId group = RaftGroupId.randomId();
    private Folder folder;
    private Replica replica;

    @AutoClose
    private RaftStorage storage;

    @BeforeEach
    void start(@TempDir Path base) throws IOException {
        folder = new Folder(base);
        storage = RaftStorage.newBuilder()
                .setDirectory(base.resolve(group.getUuid().toString()).toFile())
                .setOption(RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.valueOf(0))
                .build();
        storage.initialize();
        Object nameless = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RaftServer.class}, (proxy, method, arguments) -> null);
        replica = new Replica(folder, new Stateless(), 1 << 20, index -> {});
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
        replica.pause();
        Path first = receive("snapshot-a");
        replica.pause();
        // An earlier transfer is loaded only now.
        replica.reinitialize();
        replica.pause();
        assertThat(first).exists();

        Path second = receive("snapshot-b");
        replica.pause();

        assertThat(first.getParent()).doesNotExist();
        assertThat(second).exists();
    }

    private Path receive(String transfer) throws IOException {
        Path collected = folder.transfers(group.getUuid()).resolve(transfer);
        return Files.writeString(Files.createDirectories(collected).resolve("1-1.part"), "a chunk");
    }
}
