package io.belfry.shard.internal;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;

/** The frame of a snapshot: what it is of, and a checksum that is verified before any of it is believed. */
final class SnapshotFile {
    private static final int MAGIC = 0xBE1F_5A70;
    private static final int VERSION = 1;
    private static final int BUFFER_BYTES = 1 << 16;

    @FunctionalInterface
    interface Content {
        void read(DataInput in) throws IOException;
    }

    private SnapshotFile() {}

    /** The index in a snapshot's name, or -1 for any other file. */
    static long indexOf(Path file) {
        Matcher name = SimpleStateMachineStorage.SNAPSHOT_REGEX.matcher(String.valueOf(file.getFileName()));
        return name.matches() ? Long.parseLong(name.group(2)) : -1;
    }

    static void write(Path file, UUID cluster, long index, Machine.Image content) throws IOException {
        CRC32C crc = new CRC32C();
        try (var out = new DataOutputStream(
                new BufferedOutputStream(new CheckedOutputStream(Files.newOutputStream(file), crc), BUFFER_BYTES))) {
            out.writeInt(MAGIC);
            out.writeByte(VERSION);
            out.writeUTF(cluster.toString());
            out.writeUTF(Shard.NAME);
            out.writeLong(index);
            content.write(out);
            out.flush();
            out.writeInt((int) crc.getValue());
        }
        Folder.sync(file);
    }

    static void read(Path folder, Path file, UUID cluster, Content content) throws IOException {
        if (!isIntact(file)) {
            throw Trouble.damage(folder, "the checksum of " + file.getFileName() + " is wrong");
        }
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES))) {
            if (in.readInt() != MAGIC || in.readByte() != VERSION) {
                throw new Trouble(file + " was written by a later release. Upgrade this member.");
            }
            if (!in.readUTF().equals(cluster.toString()) || !in.readUTF().equals(Shard.NAME)) {
                throw Trouble.foreign(folder, file.getFileName() + " is of another shard");
            }
            if (in.readLong() != indexOf(file)) {
                throw Trouble.damage(folder, file.getFileName() + " has been renamed");
            }
            content.read(in);
        }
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
}
