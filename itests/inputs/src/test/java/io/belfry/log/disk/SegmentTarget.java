package io.belfry.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Scratch;
import io.belfry.log.internal.ReplicaFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;

/** The open segment of the log. A piece that starts with 8, as entries do, gets its length and checksum; others are litter. */
public final class SegmentTarget implements FuzzTarget {
    static final byte[] HEADER = "RaftLog1".getBytes(UTF_8);

    private static final String WRITTEN_BY_RATIS =
            "/queue-format-1/32d6a274-b307-414c-b300-c038d967e1a0/current/log_inprogress_58";

    private final Path folder = Scratch.folder();
    private final Path file = folder.resolve("log_inprogress_58");

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> entries = new ArrayList<>();
        try (InputStream stream = SegmentTarget.class.getResourceAsStream(WRITTEN_BY_RATIS)) {
            CodedInputStream in = CodedInputStream.newInstance(stream.readAllBytes());
            in.skipRawBytes(HEADER.length);
            while (entries.size() < 4) {
                entries.add(in.readByteArray());
                in.skipRawBytes(Integer.BYTES);
            }
        }
        byte[] whole = Pieces.pack(entries);
        entries.add(Arrays.copyOf(framed(entries.get(0)), 12));
        return List.of(whole, Pieces.pack(entries));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        var out = new ByteArrayOutputStream();
        out.write(HEADER);
        int lastGoodEnd = 0;
        int entries = 0;
        for (byte[] piece : Pieces.of(input)) {
            boolean isEntry = piece.length > 0 && piece[0] == 8;
            boolean unbroken = out.size() == Math.max(lastGoodEnd, HEADER.length);
            out.write(isEntry ? framed(piece) : piece);
            // After litter, only what Ratis could have written counts: a term, and an index of this segment.
            if (isEntry
                    && (unbroken
                            || (piece.length > 3
                                    && piece[1] > 0
                                    && piece[2] == 0x10
                                    && piece[3] >= 58
                                    && piece[3] < 64))) {
                lastGoodEnd = out.size();
                entries++;
            }
        }
        byte[] before = out.toByteArray();
        Files.write(file, before);
        long last;
        try {
            last = new LogCheck(folder).run(List.of(file), 57);
        } catch (ReplicaFailure e) {
            assertArrayEquals(before, Files.readAllBytes(file));
            return false;
        }
        byte[] after = Files.readAllBytes(file);
        assertArrayEquals(Arrays.copyOf(before, after.length), after);
        assertTrue(after.length >= lastGoodEnd && last >= 57 + entries, "no good entry is cut off");
        assertEquals(last, new LogCheck(folder).run(List.of(file), 57));
        return true;
    }

    static byte[] framed(byte[] entry) {
        return Pieces.sealed(new FrameWriter().block(entry).toByteArray());
    }
}
