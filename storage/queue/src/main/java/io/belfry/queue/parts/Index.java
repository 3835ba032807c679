package io.belfry.queue.parts;

import java.io.IOException;
import java.util.Arrays;

/** Where each entry of one part starts, and when it came. It can always be read again from the part. */
final class Index {
    /** Every part starts so: its kind, and the version of its format. */
    static final byte[] PREAMBLE = {(byte) 0xBE, 0x1F, (byte) 0xF1, (byte) 0xF0, 1};

    private int[] ends = new int[16];
    private long[] times = new long[16];
    private int size;

    static Index scan(Disk disk, Part part) throws IOException {
        if (part.length < PREAMBLE.length || !Arrays.equals(disk.read(part, 0, PREAMBLE.length), PREAMBLE)) {
            throw new Damage(part, "it does not start as a part does");
        }
        Index index = new Index();
        for (int slot = 0; slot < part.count; slot++) {
            int room = part.length - index.start(slot) - Header.BYTES;
            if (room < 0) {
                throw new Damage(part, "it is cut short");
            }
            Header header = Header.decode(part, part.first + slot, disk.read(part, index.start(slot), Header.BYTES));
            if (header.length() < 0 || header.length() > room) {
                throw new Damage(part, "entry " + (part.first + slot) + " reaches past its end");
            }
            index.add(header);
        }
        return index;
    }

    void add(Header header) {
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
        }
        ends[size] = start(size) + Header.BYTES + header.length();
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
}
