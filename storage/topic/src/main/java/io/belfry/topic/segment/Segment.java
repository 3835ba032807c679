package io.belfry.topic.segment;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What the state knows of one file: a run of entries with consecutive positions. */
final class Segment {
    /** Bounds its index. */
    static final int MAX_ENTRIES = 65_536;

    final long topic;
    final long first;

    /** The log's time at its first entry, and so no later than at any other. */
    final long opened;

    int count;
    int live;
    int length;

    Segment(long topic, long first, long opened) {
        this.topic = topic;
        this.first = first;
        this.opened = opened;
    }

    static Segment read(long topic, DataInput in) throws IOException {
        Segment segment = new Segment(topic, in.readLong(), in.readLong());
        segment.count = in.readInt();
        segment.live = in.readInt();
        segment.length = in.readInt();
        return segment;
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(first);
        out.writeLong(opened);
        out.writeInt(count);
        out.writeInt(live);
        out.writeInt(length);
    }

    String name() {
        return topic + "-" + first + ".part";
    }
}
