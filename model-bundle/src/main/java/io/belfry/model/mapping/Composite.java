package io.belfry.model.mapping;

import io.belfry.model.json.ValueException;
import io.belfry.model.wire.Cbor;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** An object or array inside a record, which is turned into JSON values only if somebody needs them. */
public record Composite(Codec codec, Object value) {

    /** What was found at a pointer, as JSON. */
    public static @Nullable Object expand(@Nullable Object found) {
        return found instanceof Composite composite ? WireReader.readJson(composite.encode()) : found;
    }

    /** Encodes the value. Converting to JSON through these bytes gives the same result as on a member that receives them. */
    byte[] encode() {
        try {
            WireWriter out = WireWriter.start(Cbor.MAX_BYTES, Cbor.MAX_DEPTH);
            codec.write(out, value);
            return out.finish().bytes();
        } catch (RuntimeException e) {
            throw ValueException.of(e);
        }
    }
}
