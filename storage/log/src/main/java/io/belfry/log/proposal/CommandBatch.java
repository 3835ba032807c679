package io.belfry.log.proposal;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/**
 * One entry of the log. A member has one under way at a time, so its commands keep their order, and remembering the last
 * is enough to apply each once.
 *
 * @param session random, and new at each start of a member's shard
 */
public record CommandBatch(UUID session, long sequence, List<byte[]> commands) {
    private static final int VERSION = 1;

    /** The leader's answer to a batch: its index in the log, and the result of each command. */
    public record Answer(long index, List<byte[]> results) {
        public static Answer decode(byte[] bytes) {
            DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
            try {
                return new Answer(in.readLong(), Blocks.read(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public byte[] encode() {
            return ByteBuffer.wrap(Blocks.encode(Long.BYTES, results))
                    .putLong(index)
                    .array();
        }
    }

    /** Reads one whose first byte has been read. */
    static CommandBatch decode(int version, DataInput in) throws IOException {
        if (version != VERSION) {
            throw new IOException("an entry has an unknown version");
        }
        return new CommandBatch(new UUID(in.readLong(), in.readLong()), in.readLong(), Blocks.read(in));
    }

    public byte[] encode() {
        return ByteBuffer.wrap(Blocks.encode(1 + 3 * Long.BYTES, commands))
                .put((byte) VERSION)
                .putLong(session.getMostSignificantBits())
                .putLong(session.getLeastSignificantBits())
                .putLong(sequence)
                .array();
    }
}
