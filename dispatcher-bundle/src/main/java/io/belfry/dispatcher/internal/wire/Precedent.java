package io.belfry.dispatcher.internal.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The last whole message of a body, against which the next can be written as the words that differ. Events of one type
 * repeat their names and much else, and an engine's cost is by the byte. Both ends keep one alike. For one thread.
 */
final class Precedent {
    /** A longer message is neither patched nor kept. */
    static final int MAX_BYTES = 2048;

    private static final int WORD = Integer.BYTES;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** Beyond the length, what is left of earlier messages, which is the same at both ends. */
    private final byte[] bytes = new byte[MAX_BYTES];

    private int length;

    /** Starts over, so that a body can be read though the one before it was lost. */
    void clear() {
        Arrays.fill(bytes, 0, length, (byte) 0);
        length = 0;
    }

    /** Takes a message that travels as it is. */
    void keep(byte[] source, int offset, int count) {
        if (count <= MAX_BYTES) {
            System.arraycopy(source, offset, bytes, 0, count);
            length = Math.max(length, count);
        }
    }

    /**
     * Takes a message, and writes its patch: its length, a bit for each whole word, the words whose bit is set, and the
     * bytes after the last whole word.
     */
    void diff(byte[] message, int count, WireWriter patch) {
        int words = count / WORD;
        int mask = patch.number(count).reserve(maskBytes(words) + count);
        byte[] out = patch.array();
        int end = mask + maskBytes(words);
        for (int first = 0; first < words; first += Byte.SIZE) {
            int bits = 0;
            for (int word = first, last = Math.min(words, first + Byte.SIZE); word < last; word++) {
                int value = (int) WORDS.get(message, word * WORD);
                if (value != (int) WORDS.get(bytes, word * WORD)) {
                    WORDS.set(bytes, word * WORD, value);
                    WORDS.set(out, end, value);
                    end += WORD;
                    bits |= 1 << (word - first);
                }
            }
            out[mask++] = (byte) bits;
        }
        for (int at = words * WORD; at < count; at++) {
            bytes[at] = message[at];
            out[end++] = message[at];
        }
        patch.cutTo(end);
        length = Math.max(length, count);
    }

    /** Returns the message that a patch stands for. It is good until the next call. */
    WireReader apply(WireReader patch) {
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
        return new WireReader(bytes, 0, count);
    }

    private static int maskBytes(int words) {
        return (words + Byte.SIZE - 1) / Byte.SIZE;
    }
}
