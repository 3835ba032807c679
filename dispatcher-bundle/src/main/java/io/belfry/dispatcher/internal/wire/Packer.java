package io.belfry.dispatcher.internal.wire;

/**
 * Fills frames with messages: small ones share a frame, and one that does not fit goes on in the next. Each piece is
 * led by its length and by whether it is the first and the last of its message. For one thread.
 */
public final class Packer {
    static final int FIRST = 2;
    static final int LAST = 1;
    static final int FLAG_BITS = 2;

    private static final int MAX_LEAD_BYTES = 5;

    /** Where messages come from. */
    @FunctionalInterface
    public interface Source {
        /** Writes the next message, or returns false if none is waiting. */
        boolean next(WireWriter message);
    }

    private final Source source;
    private final WireWriter message = new WireWriter();
    private int packed;
    private volatile boolean midMessage;

    public Packer(Source source) {
        this.source = source;
    }

    /** Adds to the body until it has nearly {@code maxBytes}, or nothing is waiting. */
    public void fill(WireWriter body, int maxBytes) {
        int room;
        while ((room = maxBytes - body.size() - MAX_LEAD_BYTES) > 0) {
            if (packed == message.size()) {
                packed = 0;
                if (!source.next(message.clear())) {
                    break;
                }
            }
            int length = Math.min(room, message.size() - packed);
            int flags = (packed == 0 ? FIRST : 0) | (packed + length == message.size() ? LAST : 0);
            body.number((long) length << FLAG_BITS | flags).raw(message.array(), packed, length);
            packed += length;
        }
        midMessage = packed < message.size();
    }

    /** Whether the rest of a message is waiting. Safe for any thread. */
    public boolean isMidMessage() {
        return midMessage;
    }
}
