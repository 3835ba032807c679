package io.belfry.shard.internal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Hard links between a machine's files and a snapshot's, so that a snapshot copies none of them. */
final class Links {
    private static final String SUFFIX = ".files";

    private Links() {}

    /** The folder beside a snapshot that holds its files. */
    static Path of(Path snapshot) {
        return snapshot.resolveSibling(snapshot.getFileName() + SUFFIX);
    }

    /** Makes a folder anew, with links to these files of another. */
    static void make(Path from, Path to, Map<String, Long> files) throws IOException {
        Folder.delete(to);
        if (!files.isEmpty()) {
            Files.createDirectories(to);
        }
        for (String name : files.keySet()) {
            Files.createLink(to.resolve(name), from.resolve(name));
        }
    }

    /** Syncs the files that have grown since they were last synced, and their folder. */
    static void sync(Path folder, Map<String, Long> files, Map<String, Long> synced) throws IOException {
        for (Map.Entry<String, Long> file : files.entrySet()) {
            if (!file.getValue().equals(synced.get(file.getKey()))) {
                Folder.sync(folder.resolve(file.getKey()));
            }
        }
        if (!files.isEmpty()) {
            Folder.sync(folder);
        }
    }

    /** Cuts a snapshot's files back to the lengths that it recorded. The log has what followed. */
    static void cutBack(Path replica, Path folder, Map<String, Long> files) throws IOException {
        for (Map.Entry<String, Long> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            if (Files.notExists(path) || Files.size(path) < file.getValue()) {
                throw Trouble.damage(replica, "the part " + file.getKey() + " of its snapshot is missing or cut short");
            }
            try (var open = new RandomAccessFile(path.toFile(), "rw")) {
                if (open.length() > file.getValue()) {
                    open.setLength(file.getValue());
                }
            }
        }
    }

    /** Removes the links of every other snapshot, which would keep deleted files on the disk. */
    static void keepOnly(Path snapshot) throws IOException {
        for (Path entry : Folder.list(snapshot.resolveSibling("."))) {
            String name = String.valueOf(entry.getFileName());
            if (name.endsWith(SUFFIX) && !name.equals(snapshot.getFileName() + SUFFIX)) {
                Folder.delete(entry);
            }
        }
    }
}
