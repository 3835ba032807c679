package io.belfry.topic.segment;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The offset, append time and key of each entry in one segment. It can always be rebuilt from the segment's file. */
final class SegmentIndex {
    /** Every segment starts so: its kind, and the version of its format. */
    static final byte[] PREAMBLE = {(byte) 0xBE, 0x1F, (byte) 0xF1, (byte) 0xF0, 1};

    private int[] ends = new int[16];
    private long[] times = new long[16];

    /** Null until an entry has a key. */
    private long @Nullable [] keys;

    private int size;

    /** Gives some of a segment's bytes. */
    interface Source {
        byte[] read(Segment segment, int start, int length) throws IOException;
    }

    /** Reads the file from front to back, on any thread. */
    static SegmentIndex scan(Path file, Segment sealed) {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 256 << 10))) {
            int[] consumed = {0};
            return scan(
                    (segment, start, length) -> {
                        in.skipNBytes(start - consumed[0]);
                        byte[] bytes = new byte[length];
                        in.readFully(bytes);
                        consumed[0] = start + length;
                        return bytes;
                    },
                    sealed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SegmentIndex scan(Source disk, Segment segment) throws IOException {
        if (segment.length < PREAMBLE.length || !Arrays.equals(disk.read(segment, 0, PREAMBLE.length), PREAMBLE)) {
            throw new SegmentDamage(segment, "it does not start as a part does");
        }
        SegmentIndex index = new SegmentIndex();
        for (int slot = 0; slot < segment.count; slot++) {
            int start = index.start(slot);
            EntryHeader header = EntryHeader.read(segment, segment.first + slot, (offset, length) -> {
                if (length > segment.length - start - offset) {
                    throw new SegmentDamage(segment, "it is cut short");
                }
                return disk.read(segment, start + offset, length);
            });
            if (header.length() > segment.length - start - header.size()) {
                throw new SegmentDamage(segment, "entry " + (segment.first + slot) + " reaches past its end");
            }
            index.add(header);
        }
        return index;
    }

    void add(EntryHeader header) {
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
            keys = keys == null ? null : Arrays.copyOf(keys, 2 * size);
        }
        if (header.key() != 0) {
            keys = keys == null ? new long[ends.length] : keys;
            keys[size] = header.key();
        }
        ends[size] = start(size) + header.size() + header.length();
        times[size++] = header.time();
    }

    int size() {
        return size;
    }

    int start(int slot) {
        return slot == 0 ? PREAMBLE.length : ends[slot - 1];
    }

    int storedSize(int slot) {
        return ends[slot] - start(slot);
    }

    long time(int slot) {
        return times[slot];
    }

    long key(int slot) {
        return keys == null ? 0 : keys[slot];
    }

    /** The first slot from one on that has a key, or else the size. */
    int nextOfKey(long key, int from) {
        long[] all = keys;
        if (all == null) {
            return size;
        }
        int slot = from;
        while (slot < size && all[slot] != key) {
            slot++;
        }
        return slot;
    }

    /** The first slot whose time is after this one, or else the size. */
    int firstAfter(long time) {
        int slot = size;
        while (slot > 0 && times[slot - 1] > time) {
            slot--;
        }
        return slot;
    }
}
