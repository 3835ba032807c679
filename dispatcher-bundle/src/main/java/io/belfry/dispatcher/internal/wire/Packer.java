package io.belfry.dispatcher.internal.wire;

/**
 * Fills frames with messages: small ones share a frame, and one that does not fit goes on in the next. Each piece is
 * led by its length and by whether it is the first and the last of its message. A whole one goes as a patch to
 * its {@link DeltaCodec} where that is shorter. For one thread.
 */
public final class Packer {
    static final int FIRST = 2;
    static final int LAST = 1;
    static final int PATCH = 4;
    static final int FLAG_BITS = 3;

    private static final int MAX_LEAD_BYTES = 5;

    /** A shorter message, such as a confirmation, has too little to gain. */
    private static final int MIN_PATCHED_BYTES = 16;

    /** Where messages come from. */
    @FunctionalInterface
    public interface Source {
        /** Writes the next message, or returns false if none is waiting. */
        boolean next(FrameWriter message);
    }

    private final Source source;
    private final FrameWriter message = new FrameWriter();
    private final FrameWriter patch = new FrameWriter();
    private final DeltaCodec deltas = new DeltaCodec();
    private long messages;
    private int packed;
    private volatile boolean midMessage;

    public Packer(Source source) {
        this.source = source;
    }

    /** Fills an empty body until it has nearly {@code maxBytes}, or nothing is waiting. */
    public void fill(FrameWriter body, int maxBytes) {
        deltas.clear();
        int room;
        while ((room = maxBytes - body.size() - MAX_LEAD_BYTES) > 0) {
            if (packed == message.size()) {
                packed = 0;
                if (!source.next(message.clear())) {
                    break;
                }
                messages++;
            }
            int length = Math.min(room, message.size() - packed);
            int flags = (packed == 0 ? FIRST : 0) | (packed + length == message.size() ? LAST : 0);
            if (flags == (FIRST | LAST) && isPatchShorter()) {
                body.number((long) patch.size() << FLAG_BITS | flags | PATCH).raw(patch.array(), 0, patch.size());
            } else {
                body.number((long) length << FLAG_BITS | flags).raw(message.array(), packed, length);
            }
            packed += length;
        }
        midMessage = packed < message.size();
    }

    /** How many messages it has started to pack, in all. */
    public long messages() {
        return messages;
    }

    /** Whether the rest of a message is waiting. Safe for any thread. */
    public boolean isMidMessage() {
        return midMessage;
    }

    private boolean isPatchShorter() {
        if (message.size() < MIN_PATCHED_BYTES
                || message.size() > DeltaCodec.MAX_BYTES
                || !deltas.isWorthPatching(message.array(), message.size())) {
            deltas.keep(message.array(), 0, message.size());
            return false;
        }
        deltas.diff(message.array(), message.size(), patch.clear());
        return patch.size() < message.size();
    }
}
