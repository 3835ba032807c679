package io.belfry.shard.internal;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * When the leader took an entry into the log. This is the only way in which time enters the state.
 *
 * @param run names the monotonic clock; readings of different runs cannot be compared
 */
public record Stamp(long run, long monotonicMillis, long wallMillis) {
    private static final byte VERSION = 2;
    private static final int BYTES = 1 + 3 * Long.BYTES;

    static Stamp now(long run) {
        return new Stamp(run, Math.floorDiv(System.nanoTime(), 1_000_000), System.currentTimeMillis());
    }

    /** The stamp that an entry starts with, if it does. */
    static @Nullable Stamp of(ByteString entry) throws IOException {
        if (entry.isEmpty() || entry.byteAt(0) != VERSION) {
            return null;
        }
        DataInput in = new DataInputStream(entry.substring(1).newInput());
        return new Stamp(in.readLong(), in.readLong(), in.readLong());
    }

    static ByteString batchAfter(ByteString stamped) {
        return stamped.substring(BYTES);
    }

    ByteString before(ByteString batch) {
        return Blocks.bytesOf(out -> {
                    out.writeByte(VERSION);
                    out.writeLong(run);
                    out.writeLong(monotonicMillis);
                    out.writeLong(wallMillis);
                })
                .concat(batch);
    }
}
