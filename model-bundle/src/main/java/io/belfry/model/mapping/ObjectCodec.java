package io.belfry.model.mapping;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Pointer;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A component of type {@code Object}: any JSON value. */
final class ObjectCodec extends Codec {
    static final ObjectCodec INSTANCE = new ObjectCodec();

    private ObjectCodec() {}

    @Override
    void writePresent(WireWriter out, Object value) {
        out.json(value);
    }

    @Override
    @Nullable
    Object readPresent(WireReader in) {
        return in.json();
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        if (value instanceof String || value instanceof Number) {
            return SizeWalk.ofScalar(value);
        }
        if (value instanceof Map<?, ?> members) {
            return walk.ofMap(this, this, members);
        }
        if (value instanceof Collection<?> items) {
            return walk.ofAll(this, items);
        }
        return value instanceof byte[] bytes ? bytes.length : SizeWalk.OBJECT;
    }

    @Override
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        Object found = pointer.find(value, step);
        return found == null || found == Pointer.MISSING ? found : view(found);
    }

    @Override
    Object view(Object value) {
        if (value instanceof Number number) {
            return JsonNumbers.checked(number);
        }
        return value instanceof String || value instanceof Boolean ? value : new Composite(this, value);
    }
}
