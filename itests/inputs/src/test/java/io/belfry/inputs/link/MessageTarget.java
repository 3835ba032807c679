package io.belfry.inputs.link;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.dispatcher.internal.wire.Ack;
import io.belfry.dispatcher.internal.wire.FrameHeader;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The messages inside frames, gossip among them, each in a good frame of an established link. */
public final class MessageTarget implements FuzzTarget {
    private static final long ROUTE = FrameHeader.route("belfry", BrokerPair.FAR, BrokerPair.NEAR);

    @Override
    public List<byte[]> seeds() {
        List<byte[]> messages = new ArrayList<>();
        var unpacker = new Unpacker(message -> messages.add(PatchTarget.restOf(message)));
        try (BrokerPair real = BrokerPair.conversation()) {
            for (byte[] frame : real.received) {
                FrameReader in = FrameHeader.open(frame);
                boolean segmented = FrameHeader.read(in, ROUTE).firstSegment() > 0;
                while (in.remaining() > 0) {
                    unpacker.read(segmented ? new FrameReader(in.block()) : in);
                }
            }
        }
        return Stream.concat(Stream.of(Pieces.pack(messages)), messages.stream())
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        try (BrokerPair pair = new BrokerPair()) {
            pair.deliver(new FrameHeader(ROUTE, 2, 1, 0, 0, Ack.NOTHING, 0, true).encode(new FrameWriter()));
            long link = FrameHeader.read(
                            FrameHeader.open(pair.sent.get(0)),
                            FrameHeader.route("belfry", BrokerPair.NEAR, BrokerPair.FAR))
                    .senderLink();
            boolean whole = true;
            long position = 0;
            for (byte[] message : Pieces.of(input)) {
                FrameWriter body = PatchTarget.pack(List.of(message), 1 << 16).get(0);
                whole = pair.deliver(new FrameHeader(ROUTE, 2, 1, link, position, Ack.NOTHING, 0, false).encode(body));
                position += FrameHeader.charge(body.size());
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
