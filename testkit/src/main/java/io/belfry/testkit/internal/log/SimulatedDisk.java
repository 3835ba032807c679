package io.belfry.testkit.internal.log;

import io.belfry.log.disk.ReplicaFolder;
import io.belfry.log.internal.StateFiles;
import io.belfry.log.proposal.EntryApplier;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What survives a replica's crash: its last snapshot and applied index. The state machine's files are rebuilt from those. */
final class SimulatedDisk {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Snapshot(long index, byte[] image, Map<String, byte[]> files) {}

    private final Path folder;

    volatile @Nullable Snapshot snapshot;

    long applied = -1;

    SimulatedDisk(Path folder) {
        this.folder = folder;
    }

    void takeSnapshot(long index, EntryApplier applier, StateFiles files) throws IOException {
        Map<String, byte[]> contents = new HashMap<>();
        for (Map.Entry<String, Long> file : files.retain().entrySet()) {
            contents.put(
                    file.getKey(),
                    Arrays.copyOf(
                            Files.readAllBytes(folder.resolve(file.getKey())),
                            file.getValue().intValue()));
        }
        files.release();
        snapshot = new Snapshot(index, applier.capture().toBytes(), contents);
    }

    /** Returns the index of the last entry that the machine then has, or -1. */
    long load(EntryApplier applier, StateFiles files) throws IOException {
        files.close();
        ReplicaFolder.delete(folder);
        if (snapshot != null) {
            for (Map.Entry<String, byte[]> file : snapshot.files().entrySet()) {
                Files.write(Files.createDirectories(folder).resolve(file.getKey()), file.getValue());
            }
            applier.restore(new DataInputStream(new ByteArrayInputStream(snapshot.image())));
        }
        files.open(folder);
        return snapshot == null ? -1 : snapshot.index();
    }
}
