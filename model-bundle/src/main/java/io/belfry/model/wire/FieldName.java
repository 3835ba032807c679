package io.belfry.model.wire;

import java.util.Arrays;

/** A record component's name, encoded once. */
public final class FieldName {
    /** A name of up to this many bytes is written and compared as two longs. */
    static final int SHORT_BYTES = 2 * Long.BYTES;

    final byte[] encoded;
    final long head;
    final long tail;
    final long headMask;
    final long tailMask;

    public FieldName(String name) {
        WireWriter out = WireWriter.start(Cbor.MAX_BYTES, 1);
        out.text(name);
        encoded = out.finish().bytes();
        byte[] padded = Arrays.copyOf(encoded, SHORT_BYTES);
        head = BigEndian.get(padded, 0);
        tail = BigEndian.get(padded, Long.BYTES);
        Arrays.fill(padded, 0, Math.min(encoded.length, SHORT_BYTES), (byte) -1);
        headMask = BigEndian.get(padded, 0);
        tailMask = BigEndian.get(padded, Long.BYTES);
    }
}
