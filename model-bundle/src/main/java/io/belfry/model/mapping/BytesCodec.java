package io.belfry.model.mapping;

import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Base64;

/** A {@code byte[]}: raw on the wire, and base64 as JSON. */
final class BytesCodec extends Codec {
    @Override
    void writePresent(WireWriter out, Object value) {
        out.binary((byte[]) value);
    }

    @Override
    Object readPresent(WireReader in) {
        if (in.isBinary()) {
            return in.binary();
        }
        Object json = in.json();
        if (!(json instanceof String text)) {
            throw ValueException.expected("base64", json);
        }
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw ValueException.expected("base64", json);
        }
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return SizeWalk.OBJECT + SizeWalk.ofArray(((byte[]) value).length);
    }

    @Override
    Object view(Object value) {
        return Base64.getEncoder().encodeToString((byte[]) value);
    }
}
