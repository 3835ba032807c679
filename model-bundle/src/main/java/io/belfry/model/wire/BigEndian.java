package io.belfry.model.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of an array at a time, highest first. */
final class BigEndian {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;

    private BigEndian() {}

    static long get(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void set(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    /** Whether the array contains this ASCII character. The array must have at least eight bytes. */
    static boolean contains(byte[] bytes, char ascii) {
        long zeros = 0;
        for (int at = 0; at < bytes.length; at += Long.BYTES) {
            long differences = get(bytes, Math.min(at, bytes.length - Long.BYTES)) ^ (ascii * ONES);
            zeros |= (differences - ONES) & ~differences;
        }
        return (zeros & (ONES << 7)) != 0;
    }
}
