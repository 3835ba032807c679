package io.belfry.shard.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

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
            if (length < 0 || length > Shard.MAX_COMMAND_BYTES) {
                throw new IOException("a block claims " + length + " bytes");
            }
            byte[] block = new byte[length];
            in.readFully(block);
            blocks.add(block);
        }
        return blocks;
    }

    static ByteString bytesOf(Machine.Image content) {
        ByteString.Output bytes = ByteString.newOutput();
        try {
            content.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteString();
    }
}
