package io.belfry.queue.parts;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What the state knows of one file: a run of entries with consecutive positions. */
final class Part {
    /** Bounds its index. */
    static final int MAX_ENTRIES = 65_536;

    final long fifo;
    final long first;

    /** The log's time at its first entry, and so no later than at any other. */
    final long opened;

    int count;
    int live;
    int length;

    Part(long fifo, long first, long opened) {
        this.fifo = fifo;
        this.first = first;
        this.opened = opened;
    }

    static Part read(long fifo, DataInput in) throws IOException {
        Part part = new Part(fifo, in.readLong(), in.readLong());
        part.count = in.readInt();
        part.live = in.readInt();
        part.length = in.readInt();
        return part;
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(first);
        out.writeLong(opened);
        out.writeInt(count);
        out.writeInt(live);
        out.writeInt(length);
    }

    String name() {
        return fifo + "-" + first + ".part";
    }
}
