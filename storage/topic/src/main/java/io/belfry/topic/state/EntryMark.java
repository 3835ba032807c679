package io.belfry.topic.state;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What a marker says.
 *
 * @param incarnation the topic's
 * @param receive the call that leased the entry, or 0 for a peek
 */
public record EntryMark(long incarnation, long position, long receive) {
    /** Before every entry. */
    public static final EntryMark START = new EntryMark(0, 0, 0);

    static EntryMark read(DataInput in) throws IOException {
        return new EntryMark(in.readLong(), in.readLong(), in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(incarnation);
        out.writeLong(position);
        out.writeLong(receive);
    }

    /** The position at which to start reading a topic. A mark from an earlier incarnation is before every entry. */
    public long positionIn(Topic topic) {
        return incarnation == topic.incarnation() ? position : 0;
    }
}
