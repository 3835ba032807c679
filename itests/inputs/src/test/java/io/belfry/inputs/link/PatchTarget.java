package io.belfry.inputs.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Packer;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.dispatcher.internal.wire.WireException;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** A frame's body with its pieces and patches. The messages that it holds must survive being packed again. */
public final class PatchTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        List<byte[]> alike = IntStream.range(0, 6)
                .mapToObj(n -> ("The port " + n * n * n + " of the switch openflow:7 is down.").getBytes(UTF_8))
                .toList();
        return List.of(
                pack(alike, 4096).get(0).toByteArray(),
                Pieces.pack(
                        pack(alike, 40).stream().map(FrameWriter::toByteArray).toList()));
    }

    @Override
    public boolean accepts(byte[] input) {
        List<byte[]> messages;
        try {
            messages = unpack(Pieces.of(input));
        } catch (WireException e) {
            return false;
        }
        for (int size : List.of(64, 4096)) {
            var again = unpack(
                    pack(messages, size).stream().map(FrameWriter::toByteArray).toList());
            assertArrayEquals(messages.toArray(), again.toArray());
        }
        return true;
    }

    /** A patch of 67 bytes can stand for 2,048, which the check copies many times. */
    @Override
    public long allowance(int bytes) {
        return (1 << 20) + 8192L * bytes;
    }

    public static List<FrameWriter> pack(List<byte[]> messages, int maxBytes) {
        Iterator<byte[]> waiting = messages.iterator();
        var packer = new Packer(out -> {
            if (!waiting.hasNext()) {
                return false;
            }
            byte[] message = waiting.next();
            out.raw(message, 0, message.length);
            return true;
        });
        List<FrameWriter> bodies = new ArrayList<>();
        do {
            var body = new FrameWriter();
            packer.fill(body, maxBytes);
            bodies.add(body);
        } while (waiting.hasNext() || packer.isMidMessage());
        return bodies;
    }

    private static List<byte[]> unpack(List<byte[]> bodies) {
        List<byte[]> messages = new ArrayList<>();
        var unpacker = new Unpacker(message -> messages.add(restOf(message)));
        bodies.forEach(body -> unpacker.read(new FrameReader(body)));
        return messages;
    }

    static byte[] restOf(FrameReader in) {
        byte[] rest = new byte[in.remaining()];
        for (int i = 0; i < rest.length; i++) {
            rest[i] = (byte) in.fixed(1);
        }
        return rest;
    }
}
