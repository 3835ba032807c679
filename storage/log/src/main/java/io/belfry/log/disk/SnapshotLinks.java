package io.belfry.log.disk;

import io.belfry.log.internal.ReplicaFailure;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Hard links between a machine's files and a snapshot's, so that a snapshot copies none of them. */
public final class SnapshotLinks {
    private static final String SUFFIX = ".files";

    private SnapshotLinks() {}

    /** The folder beside a snapshot that holds its files. */
    public static Path of(Path snapshot) {
        return snapshot.resolveSibling(snapshot.getFileName() + SUFFIX);
    }

    /** Makes a folder anew, with links to these files of another. */
    public static void make(Path from, Path to, Map<String, Long> files) throws IOException {
        ReplicaFolder.delete(to);
        if (!files.isEmpty()) {
            Files.createDirectories(to);
        }
        for (String name : files.keySet()) {
            Files.createLink(to.resolve(name), from.resolve(name));
        }
    }

    /** Syncs the files that have grown since they were last synced, and their folder. */
    public static void sync(Path folder, Map<String, Long> files, Map<String, Long> synced) throws IOException {
        for (Map.Entry<String, Long> file : files.entrySet()) {
            if (!file.getValue().equals(synced.get(file.getKey()))) {
                ReplicaFolder.sync(folder.resolve(file.getKey()));
            }
        }
        if (!files.isEmpty()) {
            ReplicaFolder.sync(folder);
        }
    }

    /** Cuts a snapshot's files back to the lengths that it recorded. The log has what followed. */
    public static void cutBack(Path replica, Path folder, Map<String, Long> files) throws IOException {
        for (Map.Entry<String, Long> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            if (Files.notExists(path) || Files.size(path) < file.getValue()) {
                throw ReplicaFailure.damage(
                        replica, "the part " + file.getKey() + " of its snapshot is missing or cut short");
            }
            try (var open = new RandomAccessFile(path.toFile(), "rw")) {
                if (open.length() > file.getValue()) {
                    open.setLength(file.getValue());
                }
            }
        }
    }

    /** Keeps only the snapshot before this one, and none of the earlier links, which would keep deleted files on the disk. */
    public static void removeOlderThan(Path snapshot) throws IOException {
        long newest = SnapshotFile.indexOf(snapshot);
        List<Path> older = SnapshotFile.newestFirst(snapshot.resolveSibling(".")).stream()
                .filter(each -> SnapshotFile.indexOf(each) < newest)
                .toList();
        for (Path each : older.stream().skip(1).toList()) {
            Files.deleteIfExists(each.resolveSibling(each.getFileName() + ".md5"));
            Files.deleteIfExists(each);
        }
        for (Path entry : ReplicaFolder.list(snapshot.resolveSibling("."))) {
            String name = String.valueOf(entry.getFileName());
            if (name.endsWith(SUFFIX) && SnapshotFile.indexOf(Path.of(name.replace(SUFFIX, ""))) < newest) {
                ReplicaFolder.delete(entry);
            }
        }
    }
}
