package io.belfry.dispatcher.internal.wire;

import io.belfry.api.admin.Counter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** A growing buffer of numbers, text and bytes. For one thread. */
public final class FrameWriter {
    private static final int INITIAL_BYTES = 128;
    private static final int KEPT_BYTES = 128 * 1024;

    private byte[] bytes = new byte[INITIAL_BYTES];
    private int size;

    /** Writes a number that is not negative, seven bits to a byte, lowest first. */
    public FrameWriter number(long value) {
        ensure(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** Writes the lowest {@code width} bytes of a number, highest first. */
    public FrameWriter fixed(long value, int width) {
        ensure(width);
        for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    public FrameWriter flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public FrameWriter text(String value) {
        return block(value.getBytes(StandardCharsets.UTF_8));
    }

    /** Writes bytes after their length. */
    public FrameWriter block(byte[] value) {
        return number(value.length).raw(value, 0, value.length);
    }

    /** Writes each amount under its counter's name, so that reordering the counters does not change the wire format. */
    public FrameWriter counts(Map<Counter, Long> counts) {
        number(counts.size());
        counts.forEach((counter, amount) -> text(counter.word()).number(Math.max(0, amount)));
        return this;
    }

    public FrameWriter raw(byte[] source, int offset, int length) {
        ensure(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Empties it, and lets go of the room that one large message needed. */
    public FrameWriter clear() {
        size = 0;
        if (bytes.length > KEPT_BYTES) {
            bytes = new byte[INITIAL_BYTES];
        }
        return this;
    }

    /** Adds room for the caller to fill in the {@link #array}, and returns where it starts. */
    int reserve(int count) {
        ensure(count);
        size += count;
        return size - count;
    }

    void cutTo(int smaller) {
        size = smaller;
    }

    byte[] array() {
        return bytes;
    }

    private void ensure(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
