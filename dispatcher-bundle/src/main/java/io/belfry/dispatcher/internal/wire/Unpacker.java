package io.belfry.dispatcher.internal.wire;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts together what a {@link Packer} cut up. For one thread. */
public final class Unpacker {
    /** Above the largest event and the largest bucket that the settings allow. */
    public static final int MAX_MESSAGE_BYTES = 48 << 20;

    private final Consumer<FrameReader> handler;
    private final DeltaCodec deltas = new DeltaCodec();
    private @Nullable FrameWriter partial;

    public Unpacker(Consumer<FrameReader> handler) {
        this.handler = handler;
    }

    /** Hands on each message that the body completes, to be read at once. Pieces of one whose start was lost are skipped. */
    public void read(FrameReader body) {
        deltas.clear();
        while (body.remaining() > 0) {
            int lead = body.number(Integer.MAX_VALUE);
            FrameReader piece = body.slice(lead >>> Packer.FLAG_BITS);
            boolean last = (lead & Packer.LAST) != 0;
            if ((lead & Packer.FIRST) != 0) {
                partial = last ? null : new FrameWriter();
                if (last) {
                    handler.accept(whole(piece, (lead & Packer.PATCH) != 0));
                }
            }
            FrameWriter message = partial;
            if (message != null) {
                partial = null;
                if (piece.remaining() > MAX_MESSAGE_BYTES - message.size()) {
                    throw new WireException("a message is larger than " + MAX_MESSAGE_BYTES + " bytes");
                }
                piece.copyTo(message);
                if (last) {
                    handler.accept(new FrameReader(message.array(), 0, message.size()));
                } else {
                    partial = message;
                }
            }
        }
    }

    /** Frames were lost, so the message under way cannot be completed. */
    public void skipGap() {
        partial = null;
    }

    private FrameReader whole(FrameReader piece, boolean isPatch) {
        if (isPatch) {
            return deltas.apply(piece);
        }
        deltas.keep(piece.array(), piece.advance(0), piece.remaining());
        return piece;
    }
}
