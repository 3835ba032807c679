package io.belfry.log.disk;

import io.belfry.log.internal.ReplicaFailure;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A replica's files. Ratis owns the subfolder that is named after the cluster's id. */
public record ReplicaFolder(Path path) {

    private static final Logger LOG = LoggerFactory.getLogger(ReplicaFolder.class);
    private static final String IDENTITY = "replica.properties";
    private static final String REACHED = "reached";
    private static final String FOREIGN = "foreign";
    private static final String ABSTAINING = "abstaining";

    /** A disk that lies about syncing loses its last few writes, which is a torn tail too. More is damage. */
    private static final int MAX_TORN_ENTRIES = 16;

    static boolean holdsReplica(Path folder) {
        return Files.exists(folder.resolve(IDENTITY));
    }

    /** Throws if the folder was moved away under its replica, which Ratis would go on with, or set up anew with an empty log. */
    public void checkStillThere() throws ReplicaFailure {
        if (Files.notExists(path.resolve(IDENTITY))) {
            throw new ReplicaFailure("Its files in " + path + " were removed while it ran.");
        }
    }

    /** Nothing if this member has never held the shard. */
    public Optional<ReplicaIdentity> identity() throws IOException {
        Path file = path.resolve(IDENTITY);
        if (Files.notExists(file)) {
            if (list(path).stream().anyMatch(entry -> Files.isDirectory(entry.resolve("current")))) {
                throw ReplicaFailure.damage(path, IDENTITY + " is missing");
            }
            return Optional.empty();
        }
        try {
            return Optional.of(ReplicaIdentity.parse(Files.readString(file, StandardCharsets.ISO_8859_1)));
        } catch (IllegalArgumentException e) {
            throw ReplicaFailure.damage(path, IDENTITY + " cannot be read (" + e.getMessage() + ")");
        }
    }

    /**
     * Sets the folder up for a replica. Ratis's subfolder is created first, so that an identity file without it means damage.
     *
     * @param abstains whether the shard may have entries that this member acknowledged on another disk
     */
    public void claim(ReplicaIdentity identity, boolean abstains) throws IOException {
        if (Files.notExists(path)
                && path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(path.resolveSibling("."));
            Files.createDirectory(
                    path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Files.createDirectories(raft(identity));
        Files.deleteIfExists(path.resolve(REACHED));
        Files.deleteIfExists(path.resolve(FOREIGN));
        if (abstains) {
            markAbstaining();
        }
        Path draft = Files.writeString(draft(), identity.text());
        sync(draft);
        Files.move(draft, path.resolve(IDENTITY), StandardCopyOption.ATOMIC_MOVE);
        sync(path);
        sync(path.resolveSibling("."));
    }

    /** Checks what Ratis would take on trust, and cuts a torn tail off the log. */
    public void inspect(ReplicaIdentity identity, boolean alone) throws IOException {
        Path raft = raft(identity);
        if (!Files.isDirectory(raft)) {
            throw ReplicaFailure.damage(path, "the folder " + identity.cluster() + " is missing");
        }
        Files.deleteIfExists(draft());
        delete(SnapshotLinks.of(draft()));
        delete(transfers(identity.cluster()));
        if (Files.getFileStore(path).getUsableSpace() < ReplicaFailure.RESERVE_BYTES) {
            throw ReplicaFailure.diskFull(path);
        }
        long snapshot = SnapshotFile.newestFirst(raft.resolve("sm")).stream()
                .findFirst()
                .map(SnapshotFile::indexOf)
                .orElse(-1L);
        List<Path> files = list(raft.resolve("current"));
        long last = new LogCheck(path).run(files, snapshot);
        if (last < 0 && Files.exists(raft.resolve("current/raft-meta.conf"))) {
            throw ReplicaFailure.damage(path, "its log is missing");
        }
        long reached = reached();
        if (last < reached) {
            if (reached - last > MAX_TORN_ENTRIES || files.stream().noneMatch(LogCheck::isOpenSegment)) {
                throw ReplicaFailure.damage(path, "its log had reached entry " + reached + ", and now ends at " + last);
            }
            if (alone) {
                throw new ReplicaFailure("Its log has lost the entries " + (last + 1) + " to " + reached
                        + ", which it had acknowledged, and no other member has them. Restore a backup or, to go on without them, delete "
                        + path.resolve(REACHED) + ".");
            }
            LOG.warn(
                    "The log in {} has lost its entries {} to {}. Only another member can still have their commits.",
                    path,
                    last + 1,
                    reached);
            markAbstaining();
            note(REACHED, Long.toString(last));
        }
    }

    /** How far the log was last noted to go, or -1. */
    long reached() throws IOException {
        return note(REACHED)
                .filter(text -> text.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .orElse(-1L);
    }

    /** Holds how far the log is known to go, which {@link AppliedMark} keeps current. */
    Path reachedFile() {
        return path.resolve(REACHED);
    }

    /** Notes, before the evidence is removed, that the log may lack entries which this member has acknowledged. */
    public void markAbstaining() throws IOException {
        sync(Files.writeString(abstention(), ""));
        sync(path);
    }

    /** The file that is there for as long as this member must not vote. */
    public Path abstention() {
        return path.resolve(ABSTAINING);
    }

    /** Records that the listed members hold another cluster's shard, so that this replica stays stopped even while they are down. */
    public void markForeign(List<String> others, String how) throws IOException {
        note(FOREIGN, others + "\n" + how);
    }

    /** Throws if {@link #markForeign} was called, unless the list of members has changed since. */
    public void checkNotForeign(List<String> others) throws IOException {
        String noted = note(FOREIGN).orElse("");
        if (noted.startsWith(others + "\n")) {
            throw ReplicaFailure.foreign(path, noted.substring(noted.indexOf('\n') + 1));
        }
        Files.deleteIfExists(path.resolve(FOREIGN));
    }

    /** Where a file is written before it is moved into place. */
    public Path draft() {
        return path.resolve("draft");
    }

    /** Where the machine keeps its files. */
    public Path parts() {
        return path.resolve("parts");
    }

    /** Where Ratis collects a leader's snapshot. It never removes one that broke off. */
    public Path transfers(UUID cluster) {
        return path.resolve(cluster.toString()).resolve("tmp");
    }

    /** Removes a file, or a folder with all that is in it. */
    public static void delete(Path file) throws IOException {
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : list(file)) {
                delete(entry);
            }
        }
        Files.deleteIfExists(file);
    }

    /** The bytes of a file or of all in a folder, which may change meanwhile. */
    public static long sizeOf(File file) {
        File[] entries = file.listFiles();
        return entries == null
                ? file.length()
                : Stream.of(entries).mapToLong(ReplicaFolder::sizeOf).sum();
    }

    /** Removes the replica. What a crash leaves of it is still known as that replica, and abstains. */
    public void discard() throws IOException {
        markAbstaining();
        for (Path entry : list(path)) {
            if (!entry.endsWith(IDENTITY) && !entry.endsWith(ABSTAINING)) {
                delete(entry);
            }
        }
        delete(path);
    }

    /** Writes a file or, where the system allows that, a folder through to the disk. */
    public static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            if (!Files.isDirectory(file)) {
                throw e;
            }
        }
    }

    /** Notes are not synced: one that a crash empties only takes a check away. */
    private void note(String name, String text) throws IOException {
        Files.move(
                Files.writeString(path.resolve(name + ".new"), text),
                path.resolve(name),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private Optional<String> note(String name) throws IOException {
        Path file = path.resolve(name);
        return Files.exists(file) ? Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1)) : Optional.empty();
    }

    private Path raft(ReplicaIdentity identity) {
        return path.resolve(identity.cluster().toString());
    }

    static List<Path> list(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
