package io.belfry.shard.internal;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * One entry of the log. A member has one under way at a time, so its commands keep their order, and remembering the last
 * is enough to apply each once.
 *
 * @param session random, and new at each start of a member's shard
 */
record Batch(UUID session, long sequence, List<byte[]> commands) {
    private static final int VERSION = 1;

    /** What a batch came to, and where in the log. */
    record Answer(long index, List<byte[]> results) {
        static Answer decode(ByteString bytes) throws IOException {
            DataInput in = new DataInputStream(bytes.newInput());
            return new Answer(in.readLong(), Blocks.read(in));
        }

        ByteString encode() {
            return Blocks.bytesOf(out -> {
                out.writeLong(index);
                Blocks.write(out, results);
            });
        }
    }

    static Batch decode(ByteString bytes) throws IOException {
        DataInput in = new DataInputStream(bytes.newInput());
        if (in.readByte() != VERSION) {
            throw new IOException("an entry has an unknown version");
        }
        return new Batch(new UUID(in.readLong(), in.readLong()), in.readLong(), Blocks.read(in));
    }

    ByteString encode() {
        return Blocks.bytesOf(out -> {
            out.writeByte(VERSION);
            out.writeLong(session.getMostSignificantBits());
            out.writeLong(session.getLeastSignificantBits());
            out.writeLong(sequence);
            Blocks.write(out, commands);
        });
    }
}
