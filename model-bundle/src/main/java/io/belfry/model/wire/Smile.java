package io.belfry.model.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import io.belfry.model.json.Buffers;
import io.belfry.model.json.JsonNumbers;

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

    private Smile() {}
}
