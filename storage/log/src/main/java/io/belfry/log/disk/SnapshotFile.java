package io.belfry.log.disk;

import io.belfry.log.internal.ReplicaFailure;
import io.belfry.log.internal.StateMachine;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;

/** Reads and writes a snapshot file: a header with its cluster, shard and index, the content, and a checksum that is verified first. */
public final class SnapshotFile {
    private static final int MAGIC = 0xBE1F_5A70;
    private static final int PLAIN = 1;
    private static final int WITH_FILES = 2;
    private static final Pattern FILE_NAME = Pattern.compile("[0-9a-z][0-9a-z.-]*");
    private static final int BUFFER_BYTES = 1 << 16;

    @FunctionalInterface
    public interface Content {
        void read(Map<String, Long> files, DataInput in) throws IOException;
    }

    private SnapshotFile() {}

    /** The index in a snapshot's name, or -1 for any other file. */
    static long indexOf(Path file) {
        Matcher name = SimpleStateMachineStorage.SNAPSHOT_REGEX.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? Long.parseLong(name.group(2)) : -1;
    }

    public static void write(
            Path file, UUID cluster, String shard, long index, Map<String, Long> files, StateMachine.Image content)
            throws IOException {
        CRC32C crc = new CRC32C();
        try (var out = new DataOutputStream(
                new BufferedOutputStream(new CheckedOutputStream(Files.newOutputStream(file), crc), BUFFER_BYTES))) {
            out.writeInt(MAGIC);
            out.writeByte(files.isEmpty() ? PLAIN : WITH_FILES);
            out.writeUTF(cluster.toString());
            out.writeUTF(shard);
            out.writeLong(index);
            if (!files.isEmpty()) {
                writeFiles(out, files);
            }
            content.write(out);
            out.flush();
            out.writeInt((int) crc.getValue());
        }
        ReplicaFolder.sync(file);
    }

    public static void read(Path folder, Path file, UUID cluster, String shard, Content content) throws IOException {
        if (!isIntact(file)) {
            throw ReplicaFailure.damage(folder, "the checksum of " + file.getFileName() + " is wrong");
        }
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES))) {
            int version = in.readInt() == MAGIC ? in.readByte() : 0;
            if (version != PLAIN && version != WITH_FILES) {
                throw new ReplicaFailure(file + " was written by a later release. Upgrade this member.");
            }
            if (!in.readUTF().equals(cluster.toString()) || !in.readUTF().equals(shard)) {
                throw ReplicaFailure.foreign(folder, file.getFileName() + " is of another shard");
            }
            if (in.readLong() != indexOf(file)) {
                throw ReplicaFailure.damage(folder, file.getFileName() + " has been renamed");
            }
            content.read(version == PLAIN ? Map.of() : readFiles(in), in);
        }
    }

    private static void writeFiles(DataOutput out, Map<String, Long> files) throws IOException {
        out.writeInt(files.size());
        for (Map.Entry<String, Long> file : files.entrySet()) {
            out.writeUTF(file.getKey());
            out.writeLong(file.getValue());
        }
    }

    private static Map<String, Long> readFiles(DataInput in) throws IOException {
        Map<String, Long> files = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            if (!FILE_NAME.matcher(name).matches()) {
                throw new IOException("a snapshot names a file outside its folder");
            }
            files.put(name, in.readLong());
        }
        return files;
    }

    private static boolean isIntact(Path file) throws IOException {
        CRC32C crc = new CRC32C();
        long left = Files.size(file) - Integer.BYTES;
        try (var in = new DataInputStream(Files.newInputStream(file))) {
            for (; left > 0; left -= BUFFER_BYTES) {
                crc.update(in.readNBytes((int) Math.min(left, BUFFER_BYTES)));
            }
            return in.readInt() == (int) crc.getValue();
        } catch (EOFException e) {
            return false;
        }
    }

    public static List<Path> newestFirst(Path folder) throws IOException {
        return ReplicaFolder.list(folder).stream()
                .filter(file -> indexOf(file) >= 0)
                .sorted(Comparator.comparingLong(SnapshotFile::indexOf).reversed())
                .toList();
    }
}
