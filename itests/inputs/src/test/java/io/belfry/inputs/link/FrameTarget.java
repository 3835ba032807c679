package io.belfry.inputs.link;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import java.util.Arrays;
import java.util.List;

/** Whole frames into a running broker. An input leaves out their checksums, which are added here. */
public final class FrameTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        try (BrokerPair real = BrokerPair.conversation()) {
            List<byte[]> frames = real.received.stream()
                    .map(frame -> Arrays.copyOf(frame, frame.length - Integer.BYTES))
                    .toList();
            return List.of(Pieces.pack(frames), Pieces.pack(frames.subList(0, frames.size() / 3)));
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        try (BrokerPair pair = new BrokerPair()) {
            boolean whole = true;
            for (byte[] frame : Pieces.of(input)) {
                whole = pair.deliver(Pieces.sealed(frame));
            }
            boolean met = pair.hasMet();
            pair.checkThatItGoesOn(Pieces.checksum(input));
            return whole && met;
        }
    }

    @Override
    public long allowance(int bytes) {
        return (16 << 20) + 16_384L * bytes;
    }
}
