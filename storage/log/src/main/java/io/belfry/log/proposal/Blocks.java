package io.belfry.log.proposal;

import io.belfry.log.internal.ReplicatedLog;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Lists of byte arrays, each after its length. */
final class Blocks {
    private Blocks() {}

    static void write(DataOutput out, List<byte[]> blocks) throws IOException {
        out.writeInt(blocks.size());
        for (byte[] block : blocks) {
            out.writeInt(block.length);
            out.write(block);
        }
    }

    static List<byte[]> read(DataInput in) throws IOException {
        List<byte[]> blocks = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            int length = in.readInt();
            if (length < 0 || length > ReplicatedLog.MAX_COMMAND_BYTES) {
                throw new IOException("a block claims " + length + " bytes");
            }
            byte[] block = new byte[length];
            in.readFully(block);
            blocks.add(block);
        }
        return blocks;
    }

    /** As {@link #write}, in an array of the exact size that leaves so many bytes free at its start. */
    static byte[] encode(int free, List<byte[]> blocks) {
        int size = free
                + Integer.BYTES
                + blocks.stream()
                        .mapToInt(block -> Integer.BYTES + block.length)
                        .sum();
        ByteBuffer out = ByteBuffer.allocate(size).position(free).putInt(blocks.size());
        blocks.forEach(block -> out.putInt(block.length).put(block));
        return out.array();
    }
}
