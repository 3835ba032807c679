package io.belfry.model.wire;

/** The part of CBOR (RFC 8949) that events use. Objects and arrays have indefinite lengths, and nothing else does. */
public final class Cbor {
    /** The largest size that can be configured. */
    public static final int MAX_BYTES = 32 << 20;

    /** The greatest depth that can be configured, which a default thread stack holds with room to spare. */
    public static final int MAX_DEPTH = 500;

    // Major types, in the top three bits of a value's first byte.
    static final int UNSIGNED = 0x00;
    static final int NEGATIVE = 0x20;
    static final int BYTES = 0x40;
    static final int TEXT = 0x60;
    static final int TAG = 0xC0;
    static final int MAJOR_BITS = 0xE0;

    // In the low five bits: a smaller argument is there itself, and these say that 1, 2, 4 or 8 bytes hold it.
    static final int ONE_BYTE = 24;
    static final int EIGHT_BYTES = 27;

    static final int PAIR = 0x82;
    static final int ARRAY = 0x9F;
    static final int OBJECT = 0xBF;
    static final int FALSE = 0xF4;
    static final int TRUE = 0xF5;
    static final int NULL = 0xF6;
    static final int FLOAT = 0xFA;
    static final int DOUBLE = 0xFB;
    static final int END = 0xFF;

    static final int TAG_BIG_POSITIVE = 2;
    static final int TAG_BIG_NEGATIVE = 3;
    static final int TAG_DECIMAL = 4;
    // Belfry's own. A short or a byte must be read back equal, and UTF-8 has no place for a lone surrogate.
    static final int TAG_SHORT = 0xBE10;
    static final int TAG_BYTE = 0xBE11;
    static final int TAG_UTF_16 = 0xBE12;

    private Cbor() {}
}
