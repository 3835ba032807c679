package io.belfry.inputs.link;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.Frame;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.dispatcher.internal.wire.WireReader;
import io.belfry.dispatcher.internal.wire.WireWriter;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The messages inside frames, gossip among them, each in a good frame of an established link. */
public final class MessageTarget implements Target {
    private static final long ROUTE = Frame.route("belfry", Pair.FAR, Pair.NEAR);

    @Override
    public List<byte[]> seeds() {
        List<byte[]> messages = new ArrayList<>();
        var unpacker = new Unpacker(message -> messages.add(PatchTarget.restOf(message)));
        try (Pair real = Pair.conversation()) {
            for (byte[] frame : real.received) {
                WireReader in = Frame.open(frame);
                boolean segmented = Frame.read(in, ROUTE).firstSegment() > 0;
                while (in.remaining() > 0) {
                    unpacker.read(segmented ? new WireReader(in.block()) : in);
                }
            }
        }
        return Stream.concat(Stream.of(Pieces.pack(messages)), messages.stream())
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        try (Pair pair = new Pair()) {
            pair.deliver(new Frame(ROUTE, 2, 1, 0, 0, Ack.NOTHING, 0, true).encode(new WireWriter()));
            long link = Frame.read(Frame.open(pair.sent.get(0)), Frame.route("belfry", Pair.NEAR, Pair.FAR))
                    .senderLink();
            boolean whole = true;
            long position = 0;
            for (byte[] message : Pieces.of(input)) {
                WireWriter body = PatchTarget.pack(List.of(message), 1 << 16).get(0);
                whole = pair.deliver(new Frame(ROUTE, 2, 1, link, position, Ack.NOTHING, 0, false).encode(body));
                position += Frame.charge(body.size());
            }
            assertTrue(pair.hasMet());
            pair.checkThatItGoesOn(Pieces.checksum(input));
            return whole;
        }
    }

    @Override
    public long allowance(int bytes) {
        return (16 << 20) + 16_384L * bytes;
    }
}
