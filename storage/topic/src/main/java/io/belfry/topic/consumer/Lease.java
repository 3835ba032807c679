package io.belfry.topic.consumer;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * An entry that has been received, and its last lease, which may have ended.
 *
 * @param receive numbers the call that leased it
 * @param end by the log's time
 */
public record Lease(long position, int storedSize, int receives, long firstWallMillis, long receive, long end) {
    static Lease read(DataInput in) throws IOException {
        return new Lease(in.readLong(), in.readInt(), in.readInt(), in.readLong(), in.readLong(), in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(position);
        out.writeInt(storedSize);
        out.writeInt(receives);
        out.writeLong(firstWallMillis);
        out.writeLong(receive);
        out.writeLong(end);
    }

    Lease renewed(long newReceive, long newEnd) {
        int count = receives == Integer.MAX_VALUE ? receives : receives + 1;
        return new Lease(position, storedSize, count, firstWallMillis, newReceive, newEnd);
    }

    Lease endingAt(long newEnd) {
        return new Lease(position, storedSize, receives, firstWallMillis, receive, newEnd);
    }
}
