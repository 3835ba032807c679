package io.belfry.model.mapping;

import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A type with no JSON form. It fails only when used, so that such an event still works on its own member. */
final class UnmappedCodec extends Codec {
    private final String cause;

    UnmappedCodec(String cause) {
        this.cause = cause;
    }

    /** Fails for null too, so that the first event shows the problem and not some later one. */
    @Override
    void write(WireWriter out, @Nullable Object value) {
        throw new ValueException(cause);
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        throw new ValueException(cause);
    }

    @Override
    Object readPresent(WireReader in) {
        throw new ValueException(cause);
    }

    @Override
    @Nullable
    Object find(@Nullable Object value, Pointer pointer, int step) {
        throw new ValueException(cause);
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return ObjectCodec.INSTANCE.sizeOf(value, walk);
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        throw new ValueException(cause);
    }
}
