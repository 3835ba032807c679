package io.belfry.dispatcher.internal.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Encodes a message as the 4-byte words that differ from the previous one in its body. Events of one type repeat much, and a provider's
 * cost is by the byte. Both ends of a link keep the same buffer. For one thread.
 */
final class DeltaCodec {
    /** A longer message is neither patched nor kept. */
    static final int MAX_BYTES = 2048;

    private static final int LIKE_LENGTH = 16;
    private static final int WORD = Integer.BYTES;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle PAIRS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The previous message, followed by what is left of longer, earlier ones. It is the same at both ends. */
    private final byte[] bytes = new byte[MAX_BYTES];

    private int length;
    private int lastCount;

    /** Starts over, so that a body can be read though the one before it was lost. */
    void clear() {
        Arrays.fill(bytes, 0, length, (byte) 0);
        length = 0;
    }

    /** Remembers a message that is sent unpatched, as the base of the next patch. */
    void keep(byte[] source, int offset, int count) {
        if (count <= MAX_BYTES) {
            System.arraycopy(source, offset, bytes, 0, count);
            lastCount = count;
            length = Math.max(length, count);
        }
    }

    /**
     * Whether a message is about as long as the one before, and a quarter of its words are the same. Otherwise a patch takes both ends longer
     * than the bytes that it saves.
     */
    boolean isWorthPatching(byte[] message, int count) {
        if (Math.abs(count - lastCount) > LIKE_LENGTH) {
            return false;
        }
        int left = count / WORD * 3 / 4;
        for (int at = 0; left >= 0 && at + Byte.SIZE * WORD <= count; at += Byte.SIZE * WORD) {
            left -= Integer.bitCount(differingOfEight(message, at));
        }
        return left >= 0;
    }

    /**
     * Takes a message, and writes its patch: its length, a bit for each whole word, the words whose bit is set, and the
     * bytes after the last whole word.
     */
    void diff(byte[] message, int count, FrameWriter patch) {
        int words = count / WORD;
        int mask = patch.number(count).reserve(maskBytes(words) + count);
        byte[] out = patch.array();
        int end = mask + maskBytes(words);
        for (int first = 0; first < words; first += Byte.SIZE) {
            int last = Math.min(words, first + Byte.SIZE);
            int bits = last - first == Byte.SIZE
                    ? differingOfEight(message, first * WORD)
                    : differing(message, first, last);
            out[mask++] = (byte) bits;
            for (; bits != 0; bits &= bits - 1) {
                WORDS.set(out, end, (int) WORDS.get(message, (first + Integer.numberOfTrailingZeros(bits)) * WORD));
                end += WORD;
            }
        }
        for (int at = words * WORD; at < count; at++) {
            out[end++] = message[at];
        }
        System.arraycopy(message, 0, bytes, 0, count);
        patch.cutTo(end);
        length = Math.max(length, count);
    }

    /** Returns the message that a patch stands for. It is good until the next call. */
    FrameReader apply(FrameReader patch) {
        int count = patch.number(MAX_BYTES);
        int words = count / WORD;
        length = Math.max(length, count);
        byte[] in = patch.array();
        int mask = patch.advance(maskBytes(words));
        for (int first = 0; first < words; first += Byte.SIZE) {
            for (int bits = in[mask++] & 0xFF; bits != 0; bits &= bits - 1) {
                int word = first + Integer.numberOfTrailingZeros(bits);
                if (word >= words) {
                    throw new WireException("a patch reaches past its message");
                }
                WORDS.set(bytes, word * WORD, (int) WORDS.get(in, patch.advance(WORD)));
            }
        }
        for (int at = words * WORD; at < count; at++) {
            bytes[at] = in[patch.advance(1)];
        }
        return new FrameReader(bytes, 0, count);
    }

    /** Without a branch, since which words differ is hard to predict. */
    private int differingOfEight(byte[] message, int at) {
        return differingOfTwo(message, at)
                | differingOfTwo(message, at + 2 * WORD) << 2
                | differingOfTwo(message, at + 4 * WORD) << 4
                | differingOfTwo(message, at + 6 * WORD) << 6;
    }

    private int differingOfTwo(byte[] message, int at) {
        long differences = (long) PAIRS.get(message, at) ^ (long) PAIRS.get(bytes, at);
        return (int) (-(differences & 0xFFFF_FFFFL) >>> 63) | (int) (-(differences >>> Integer.SIZE) >>> 63) << 1;
    }

    private int differing(byte[] message, int first, int last) {
        int bits = 0;
        for (int word = first; word < last; word++) {
            if ((int) WORDS.get(message, word * WORD) != (int) WORDS.get(bytes, word * WORD)) {
                bits |= 1 << (word - first);
            }
        }
        return bits;
    }

    private static int maskBytes(int words) {
        return (words + Byte.SIZE - 1) / Byte.SIZE;
    }
}
