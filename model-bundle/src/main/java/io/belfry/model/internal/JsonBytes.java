package io.belfry.model.internal;

import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Mappings;
import io.belfry.model.wire.Cbor;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** JSON values as CBOR, from which they are read back equal. */
public final class JsonBytes {
    private JsonBytes() {}

    /**
     * Encodes a value, or returns null as soon as it passes a size.
     *
     * @throws IllegalArgumentException if it is not a JSON value
     */
    public static byte @Nullable [] encode(@Nullable Object value, int maxBytes) {
        return encode(value, maxBytes, WireWriter::json);
    }

    /** Like {@link #encode}, also for a record and for all that a record can hold. */
    public static byte @Nullable [] encodeMapped(@Nullable Object value, int maxBytes) {
        return encode(value, maxBytes, Mappings::write);
    }

    private static byte @Nullable [] encode(
            @Nullable Object value, int maxBytes, BiConsumer<WireWriter, @Nullable Object> writing) {
        try {
            WireWriter out = WireWriter.start(maxBytes, Cbor.MAX_DEPTH);
            writing.accept(out, value);
            return out.finish().bytes();
        } catch (ValueException e) {
            if (WireWriter.tooLarge(maxBytes).equals(e.getMessage())) {
                return null;
            }
            throw new IllegalArgumentException(e.describe(), e);
        }
    }

    /**
     * Decodes to unmodifiable values.
     *
     * @throws IllegalArgumentException if the bytes are damaged
     */
    public static @Nullable Object decode(byte[] bytes) {
        try {
            return WireReader.readJson(bytes);
        } catch (ValueException e) {
            throw new IllegalArgumentException(e.describe(), e);
        }
    }

    /** Adds up two weights over an encoded value without decoding it: one for each name or string, and one for each object or array. */
    public static long weigh(byte[] bytes, int perText, int perContainer) {
        return WireReader.read(bytes, 0, in -> in.weigh(perText, perContainer));
    }
}
