package io.belfry.model.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import io.belfry.model.json.Buffers;
import io.belfry.model.json.JsonNumbers;
import java.util.Arrays;

/** The dialect of Smile that events use: no shared names or values, so that no state spans events; raw binary. */
public final class Smile {
    /** The largest size that can be configured. */
    public static final int MAX_BYTES = 32 << 20;
    /** The greatest depth that can be configured, which a default thread stack holds with room to spare. */
    public static final int MAX_DEPTH = 500;

    static final SmileFactory FACTORY = SmileFactory.builder()
            .recyclerPool(new Buffers())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(SmileGenerator.Feature.CHECK_SHARED_NAMES)
            .disable(SmileGenerator.Feature.ENCODE_BINARY_AS_7BIT)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(MAX_BYTES)
                    .maxNameLength(MAX_BYTES)
                    .maxNumberLength(JsonNumbers.MAX_DIGITS)
                    .build())
            .build();

    /** Smile's own header, with the flags of this dialect. */
    static final byte[] SIGNATURE = {':', ')', '\n', 0x04};

    private Smile() {}

    /**
     * Whether a body is in this dialect, and has no second header that would change it. With shared names, one byte
     * could stand for a name of any length, and a small event could fill the heap.
     */
    static boolean startsAt(byte[] bytes, int offset) {
        int end = offset + SIGNATURE.length;
        return end < bytes.length
                && Arrays.equals(bytes, offset, end, SIGNATURE, 0, SIGNATURE.length)
                && bytes[end] != SIGNATURE[0];
    }
}
